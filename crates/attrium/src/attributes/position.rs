//! The places that can have attributes.

use attrium_ir::InstId;

use crate::body::FunctionVersion;
use crate::{Function, Instruction, Value};

/// A place that can have attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Position {
    /// A function as a whole.
    Function(Function),
    /// A function's result.
    Result(Function),
    /// A function's parameter, counted from zero.
    Parameter(Function, usize),
    /// A call as a whole.
    Call(Instruction),
    /// A call's argument, counted from zero: what this call does with it.
    CallArgument(Instruction, usize),
    /// A call's result.
    CallResult(Instruction),
    /// Any value in a body: what the rest of the function does with it.
    Value(Value),
}

impl Position {
    /// The function that it is part of.
    pub fn function(self) -> Function {
        match self {
            Self::Function(function) | Self::Result(function) | Self::Parameter(function, _) => {
                function
            }
            Self::Call(call) | Self::CallArgument(call, _) | Self::CallResult(call) => {
                call.function()
            }
            Self::Value(value) => value.function(),
        }
    }

    /// The version of the body that it points into, unless it is part of the header.
    pub(super) fn owner(self) -> Option<FunctionVersion> {
        match self {
            Self::Function(_) | Self::Result(_) | Self::Parameter(..) => None,
            Self::Call(call) | Self::CallArgument(call, _) | Self::CallResult(call) => {
                Some(call.owner)
            }
            Self::Value(value) => Some(value.owner),
        }
    }
}

/// A position within a known function. Ids are those of the body as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Function,
    Result,
    Parameter(u32),
    Call(InstId),
    CallArgument(InstId, u32),
    CallResult(InstId),
    Value(InstId),
}

impl Place {
    pub fn of(position: Position) -> Self {
        let narrow = |index: usize| index.try_into().unwrap_or(u32::MAX);
        match position {
            Position::Function(_) => Self::Function,
            Position::Result(_) => Self::Result,
            Position::Parameter(_, index) => Self::Parameter(narrow(index)),
            Position::Call(call) => Self::Call(call.id),
            Position::CallArgument(call, index) => Self::CallArgument(call.id, narrow(index)),
            Position::CallResult(call) => Self::CallResult(call.id),
            Position::Value(value) => match value.instruction() {
                Some(instruction) => Self::Value(instruction.id),
                None => Self::Parameter(value.parameter_index().map_or(u32::MAX, narrow)),
            },
        }
    }

    pub fn in_header_of(self, function: Function) -> Option<Position> {
        match self {
            Self::Function => Some(Position::Function(function)),
            Self::Result => Some(Position::Result(function)),
            Self::Parameter(index) => Some(Position::Parameter(function, index as usize)),
            _ => None,
        }
    }
}
