//! Why something is done with a variadic argument.

use attrium_domain::Usage;

use super::defect::{Cause, Defect, Next, Obstacle};
use super::search::Search;
use crate::attrs::va_lists::{Taking, takings};
use crate::calls::conversion_of;
use crate::ids::{InstId, Value};
use crate::variadic::{BY_ANY_FORMAT, Conversion};

impl Search<'_> {
    pub(super) fn is_variadic(&self, inst: InstId, index: u32) -> bool {
        let body = self.live.body;
        body.insts[inst].op.call().is_some_and(|call| index >= body.calls[call].fixed_args)
    }

    /// For the argument at `index` of a call, which passes it through `...`.
    pub(super) fn variadic_argument(&mut self, inst: InstId, index: u32, usage: Usage) {
        let (prepared, facts) = (self.live.prepared, self.live.call(inst));
        let Some(variadic) = facts.and_then(|it| it.variadic) else {
            let targets = self.live.body.insts[inst]
                .op
                .call()
                .map_or(&[][..], |it| &prepared.call(it).targets);
            let text = match targets {
                [] => return self.blame_callees(inst, "", Defect::Variadic(usage)),
                [only] if only.definition.is_none() => {
                    "it is a variadic argument, of which the callee's header can promise nothing"
                }
                [only] if self.summaries.is_in_cycle(only.symbol) => {
                    "it is a variadic argument, and those of a recursive call are not followed"
                }
                [_] => "it is a variadic argument, and the callee's `va_list` goes out of sight",
                _ => "it is a variadic argument, and those of an indirect call are not followed",
            };
            return self.give_up_at(inst, text, Obstacle::VariadicArgument);
        };
        let before = self.found.len();
        match conversion_of(prepared, inst, index as usize) {
            _ if !variadic.is_printed => {}
            Some(Some(conversion)) if conversion.usage().intersects(usage) => self.end_at(
                inst,
                match conversion {
                    Conversion::String => "the format reads it, as `%s`",
                    Conversion::Count => "the format writes a count through it, as `%n`",
                    _ => "the format prints its address, from which it can be made again",
                },
            ),
            None if BY_ANY_FORMAT.intersects(usage) => {
                let text = "the format is no constant that fits the arguments, so it may read, write or print it";
                self.give_up_at(inst, text, Obstacle::VariadicArgument)
            }
            _ => {}
        }
        if variadic.usage.intersects(usage) {
            self.blame_callees(inst, "it is a variadic argument of {}", Defect::Variadic(usage));
        } else if self.found.len() == before {
            let text =
                "it is passed through `...` as part of something else, which is not followed";
            self.give_up_at(inst, text, Obstacle::VariadicArgument);
        }
    }

    /// For the arguments in the function's own list.
    pub(super) fn variadic(&mut self, usage: Usage) {
        let (before, found) = (self.found.len(), takings(self.stages).unwrap_or_default().1.all);
        let all: Usage = found.iter().map(|it| it.2).collect();
        if !all.intersects(usage) && all.contains(Usage::READABLE_COPY) {
            let text = "a copy escapes, and may be used or returned later";
            let next = Next::Here(Defect::Variadic(Usage::READABLE_COPY));
            return self.found.push(Cause { inst: None, text, next });
        }
        for (inst, taking, _) in found.into_iter().filter(|it| it.2.intersects(usage)) {
            match taking {
                Taking::Pointer => self.continue_at(
                    inst,
                    "it is taken from the `va_list`",
                    Defect::Direct(Value::Inst(inst), usage),
                ),
                Taking::Integer => {
                    self.end_at(inst, "it may be taken from the `va_list` as an integer")
                }
                Taking::Callee(_)
                    if self
                        .live
                        .call(inst)
                        .and_then(|it| it.variadic)
                        .is_some_and(|it| it.usage.intersects(usage)) =>
                {
                    self.blame_callees(
                        inst,
                        "the `va_list` is passed to {}",
                        Defect::Variadic(usage),
                    )
                }
                Taking::Callee(own) if own.intersects(usage) => self.end_at(
                    inst,
                    "the `va_list` is printed, by a format that may do so with any argument",
                ),
                _ => self.end_at(inst, "the arguments in the `va_list` go out of sight"),
            }
        }
        if self.found.len() == before {
            self.end_at_header("what it does with its variadic arguments implies it");
        }
    }
}
