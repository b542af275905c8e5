//! What an explanation is about, and its steps.

use attrium_domain::{MemoryEffects, Span, Usage};
use attrium_ir::SymbolId;

use crate::ids::{InstId, Value};
use crate::summary::{Behavior, Summary};
use crate::value_facts::Quality;

/// Something that a function may do, and that defeats an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Defect {
    /// Any of these is done with a pointer, or with an untracked copy of it.
    Pointer(Value, Usage),
    /// Any of these is done with the pointer itself.
    Direct(Value, Usage),
    /// Any of these is done with a pointer that is stored behind a pointer.
    Stored(Value, Span, Usage),
    /// Any of these is done by one call with one argument.
    Argument(InstId, u32, Usage),
    /// Any of these is done with a pointer among the variadic arguments.
    Variadic(Usage),
    /// Any of these effects.
    Memory(MemoryEffects),
    /// One promise is broken.
    Breaks(Behavior),
    Returns,
    NullResult,
    SharedResult,
    /// The result may be something other than this parameter.
    OtherResult(u32),
    /// The call can be defined although this parameter is null or points to nothing.
    Unaccessed(u32),
    /// The result may lack this.
    ResultLacks(Quality),
    /// The call can be defined although this parameter lacks this.
    ParamLacks(u32, Quality),
    /// No bytes behind this parameter are certain to be written first.
    Uninitialized(u32),
    /// Another pointer may lead to the memory behind this parameter.
    SharedParam(u32),
}

/// Code that the deductions cannot see through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Obstacle {
    IndirectCall,
    Assembly,
    VariadicArgument,
    Loop,
    Recursion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// The instruction is the cause.
    End,
    /// The instruction may well be harmless, but nothing shows it.
    Unproved(Obstacle),
    /// The chain goes on in the same function.
    Here(Defect),
    /// The chain goes on in a callee, in its body if it has one that can be trusted.
    Callee(SymbolId, Defect),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    /// `None` for the function's header.
    pub inst: Option<InstId>,
    /// `{}` stands for the callee of `next`.
    pub text: &'static str,
    pub next: Next,
}

impl Defect {
    /// Whether a callee with this summary has the defect. Pointers are its parameters.
    pub(super) fn is_in(self, summary: &Summary) -> bool {
        let param = |value| match value {
            Value::Param(index) => summary.params.get(index as usize),
            _ => None,
        };
        let result = summary.result.as_ref();
        match self {
            Self::Pointer(value, usage) | Self::Direct(value, usage) => {
                param(value).is_some_and(|facts| facts.usage.own.intersects(usage))
            }
            Self::Stored(value, span, usage) => {
                param(value).is_some_and(|facts| facts.usage.contents.at(span).intersects(usage))
            }
            Self::Variadic(usage) => summary.variadic.is_some_and(|it| it.usage.intersects(usage)),
            Self::Memory(effects) => summary.memory & effects != MemoryEffects::NONE,
            Self::Breaks(Behavior::NOCALLBACK) => {
                !summary.behavior.intersects(Behavior::NOCALLBACK | Behavior::NORECURSE)
            }
            Self::Breaks(promise) => !summary.behavior.contains(promise),
            Self::Returns => result.is_some(),
            Self::NullResult => result.is_some_and(|result| !result.is_nonnull()),
            Self::SharedResult => result.is_some_and(|result| !result.noalias),
            Self::ResultLacks(quality) => result.is_some_and(|result| !result.value.has(quality)),
            Self::ParamLacks(..) | Self::Uninitialized(_) | Self::SharedParam(_) => false,
            Self::Argument(..) | Self::OtherResult(_) | Self::Unaccessed(_) => false,
        }
    }
}

/// A place where a fact that holds could have failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Support {
    pub inst: InstId,
    /// `{}` stands for the callee.
    pub text: &'static str,
    /// A callee, and the defect that it is known not to have.
    pub callee: Option<(SymbolId, Defect)>,
}

impl Support {
    pub(super) fn new(inst: InstId, text: &'static str) -> Self {
        Self { inst, text, callee: None }
    }
}
