//! One step at a time of why a fact fails or holds. The database strings the steps together across
//! functions.

mod pointers;
mod supports;
mod whole_function;

use attrium_domain::MemoryEffects;
use attrium_ir::{Const, InstId, SymbolId, Value};

pub use self::supports::Support;
use super::Deduction;
use crate::{Behavior, Span, Summaries, Summary, Usage};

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// The instruction is the cause.
    End,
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
    fn is_in(self, summary: &Summary) -> bool {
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
            Self::Memory(effects) => summary.memory & effects != MemoryEffects::NONE,
            Self::Breaks(Behavior::NOCALLBACK) => {
                !summary.behavior.intersects(Behavior::NOCALLBACK | Behavior::NORECURSE)
            }
            Self::Breaks(promise) => !summary.behavior.contains(promise),
            Self::Returns => result.is_some(),
            Self::NullResult => result.is_some_and(|result| !result.is_nonnull()),
            Self::SharedResult => result.is_some_and(|result| !result.noalias),
            Self::Argument(..) | Self::OtherResult(_) | Self::Unaccessed(_) => false,
        }
    }
}

impl Deduction<'_> {
    /// Every next step from a defect towards what causes it. `summaries` are those of the deduction.
    pub fn causes(&self, defect: Defect, summaries: &dyn Summaries) -> Vec<Cause> {
        let mut search = Search { deduction: self, summaries, found: Vec::new() };
        match defect {
            Defect::Pointer(value, usage) => search.pointer(value, usage),
            Defect::Direct(value, usage) => search.direct(value, usage),
            Defect::Stored(value, span, usage) => search.stored(value, span, usage),
            Defect::Argument(call, index, usage) => search.argument(call, index, usage),
            Defect::Memory(effects) => search.memory(effects),
            Defect::Breaks(Behavior::NOFREE) => search.frees(),
            Defect::Breaks(promise) => search.breaks(promise),
            Defect::Returns => search.returns(),
            Defect::NullResult => search.null_result(),
            Defect::SharedResult => search.shared_result(),
            Defect::OtherResult(index) => search.other_result(index),
            Defect::Unaccessed(index) => search.unaccessed(index),
        }
        search.found
    }

    /// The same, for a defect of one call's callee.
    pub fn causes_at_call(
        &self,
        call: InstId,
        defect: Defect,
        summaries: &dyn Summaries,
    ) -> Vec<Cause> {
        let mut search = Search { deduction: self, summaries, found: Vec::new() };
        search.blame_callees(call, "calls {}", defect);
        search.found
    }
}

struct Search<'a> {
    deduction: &'a Deduction<'a>,
    summaries: &'a dyn Summaries,
    found: Vec<Cause>,
}

impl Search<'_> {
    fn end_at(&mut self, inst: InstId, text: &'static str) {
        self.found.push(Cause { inst: Some(inst), text, next: Next::End });
    }

    fn end_at_header(&mut self, text: &'static str) {
        self.found.push(Cause { inst: None, text, next: Next::End });
    }

    fn continue_at(&mut self, inst: InstId, text: &'static str, defect: Defect) {
        self.found.push(Cause { inst: Some(inst), text, next: Next::Here(defect) });
    }

    /// Goes on in each callee that has the defect. If none has, the call itself is the cause.
    fn blame_callees(&mut self, inst: InstId, text: &'static str, defect: Defect) {
        let (prepared, body) = (self.deduction.prepared, self.deduction.body);
        let Some(id) = body.insts[inst].op.call() else { return };
        let (targets, before) = (&prepared.call(id).targets, self.found.len());
        for target in targets {
            let deduced = target.definition.and_then(|symbol| self.summaries.summary(symbol));
            if defect.is_in(deduced.unwrap_or(target.declared())) {
                self.found.push(Cause {
                    inst: Some(inst),
                    text,
                    next: Next::Callee(target.symbol, defect),
                });
            }
        }
        if self.found.len() > before {
            return;
        }
        let callee = body.operands(inst).last().and_then(|&callee| body.as_const(callee));
        let text = match callee {
            Some(Const::InlineAsm { .. }) => "inline assembly may do anything",
            Some(Const::Address { .. }) if targets.is_empty() => {
                "the callee can be replaced, or is not a function of the type and convention called, so it may do anything"
            }
            _ if targets.is_empty() => {
                "the target of this indirect call is unknown, so it may do anything"
            }
            _ if prepared.is_volatile_intrinsic(inst) => {
                "a volatile access is visible outside the program"
            }
            _ if !body.calls[id].bundles.is_empty() => {
                "an operand bundle adds effects beyond the callee's"
            }
            _ if prepared.call(id).returns_twice => {
                "this call can return twice, which makes a loop that the code does not show"
            }
            _ if matches!(defect, Defect::Memory(..))
                && targets.iter().any(|it| it.declaration.is_some()) =>
            {
                "the callee is in another module, which divides accessible from inaccessible memory differently"
            }
            _ => "the way in which this call passes its arguments causes it",
        };
        self.end_at(inst, text);
    }
}
