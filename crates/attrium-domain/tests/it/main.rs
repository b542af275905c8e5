//! Checks integers against machine arithmetic, and range operations against integers.

mod exhaustive;
mod int;
mod operations;
mod wide;
