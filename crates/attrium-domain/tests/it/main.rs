//! Checks integers against machine arithmetic, and range operations against integers.

mod exhaustive;
mod int;
mod known_bits;
mod linear;
mod operations;
mod usage;
mod wide;
