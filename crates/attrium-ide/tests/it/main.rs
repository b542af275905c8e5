//! Each feature, from IR with a `$0` for the cursor to text.

mod calls;
mod facts;
mod fixture;
mod lines;
mod names;
mod outline;
