//! Questions about the code as it is written: operations, uses, control flow and callers.

mod callers;
mod control_flow;
mod opcode;
mod operation;
mod reread;
mod targets;

pub use self::callers::Caller;
pub(crate) use self::callers::direct_calls;
pub use self::opcode::Opcode;
pub use self::operation::{Operation, Use};
pub use self::targets::CallTargets;
