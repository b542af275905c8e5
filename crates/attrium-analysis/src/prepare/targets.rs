//! Which functions a call may run.

use std::sync::Arc;

use attrium_ir::SymbolId;
use smallvec::SmallVec;

use crate::summary::Summary;
use crate::symbols::FunctionFacts;
use crate::symbols::intrinsics::Intrinsic;
use crate::variadic::Conversion;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// The function, with aliases and links followed.
    pub symbol: SymbolId,
    /// The same symbol, if its summary may be used.
    pub definition: Option<SymbolId>,
    pub function: Arc<FunctionFacts>,
    /// The declaration through which the call reaches another module.
    pub declaration: Option<Arc<FunctionFacts>>,
    pub(crate) may_be_builtin: bool,
}

impl Target {
    /// What holds without a look at the body.
    pub fn declared(&self) -> &Summary {
        let builtin = self.function.builtin.as_ref().filter(|_| self.may_be_builtin);
        builtin.unwrap_or(&self.function.declared)
    }

    /// Whether it is the library's `calloc`, which returns zeroed memory.
    pub(crate) fn is_calloc(&self) -> bool {
        self.function.is_named_calloc && self.function.builtin.is_some() && self.may_be_builtin
    }
}

/// An argument that a broker only hands on to a known function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Callback {
    pub argument: u32,
    pub target: Target,
    pub param: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResolvedCall {
    /// Empty when the callee is unknown.
    pub targets: SmallVec<[Target; 1]>,
    pub callbacks: Box<[Callback]>,
    pub intrinsic: Option<Intrinsic>,
    pub is_volatile: bool,
    pub returns_twice: bool,
    /// The argument before the variadic ones, or before a library function's `va_list`, as a `printf` format.
    pub format: Option<Box<[Conversion]>>,
    /// It is marked `nocallback`, and so is every other call of the same declaration.
    pub never_calls_back: bool,
}

impl ResolvedCall {
    /// Those of the call, and those of its callbacks.
    pub fn all_targets(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().chain(self.callbacks.iter().map(|callback| &callback.target))
    }

    pub(super) fn starts_coroutine(&self) -> bool {
        self.targets.iter().any(|target| target.function.starts_coroutine)
    }

    /// The one function that the call is certain to run.
    pub fn sole_target(&self) -> Option<&Target> {
        self.targets.first().filter(|_| self.targets.len() == 1)
    }
}
