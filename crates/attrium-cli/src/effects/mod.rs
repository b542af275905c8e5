//! The output about effects that IR and projects share, and that of IR.

pub mod ir;
pub mod table;
