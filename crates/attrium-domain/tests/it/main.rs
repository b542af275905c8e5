//! Checks integers against machine arithmetic, and range operations against integers.

mod byte_ranges;
mod exhaustive;
mod float_classes;
mod int;
mod known_bits;
mod linear;
mod operations;
mod usage;
mod wide;
