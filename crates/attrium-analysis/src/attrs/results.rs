//! What a function returns: `noreturn`, `returned`, and `nonnull`, `noalias` or `dereferenceable`.

use attrium_ir::{Atomicity, CastOp, Const, Index, InstFlags, InstId, Op, Type, Value, ValueFlags};
use rustc_hash::FxHashSet;

use super::Deduction;
use crate::calls::may_hold_pointer;
use crate::ranges::is_never_undef_or_poison;
use crate::{Address, Origins, ResultFacts, Usage};

impl Deduction<'_> {
    pub(super) fn live_returns(&self) -> impl Iterator<Item = InstId> {
        let Self { prepared, body, .. } = *self;
        let candidates = prepared.cfg.reverse_post_order().iter().flat_map(move |&block| {
            let last = body.terminator(block).index();
            let first = if prepared.has_hidden_returns {
                body.block_insts(block).start().index()
            } else {
                last
            };
            (first..last + 1).map(InstId::at)
        });
        candidates.filter(move |&inst| {
            (matches!(body.insts[inst].op, Op::Ret) || prepared.may_return_unseen(inst))
                && self.is_live(inst)
        })
    }

    /// Each returned value with its `ret`; `None` if there is a way out that is not a `ret`.
    pub(super) fn returned_values(&self) -> Option<Vec<(Value, InstId)>> {
        let value = |inst| {
            self.body
                .operands(inst)
                .first()
                .filter(|_| self.body.insts[inst].op == Op::Ret)
                .copied()
        };
        self.live_returns().map(|inst| Some((value(inst)?, inst))).collect()
    }

    /// `None` if the function never returns.
    pub(super) fn result(&self) -> Option<ResultFacts> {
        self.live_returns().next()?;
        let mut facts = ResultFacts { varies: self.makes_choices(), ..ResultFacts::UNKNOWN };
        let Some(returned) = self.returned_values() else { return Some(facts) };
        let (ty, values) = (&self.body.header.ty.result, returned.iter().map(|&(value, _)| value));
        facts.returned = self.returned_param(values.clone());
        let mut constants =
            values.clone().map(|value| self.liveness.constant(self.prepared, value));
        let first = constants.next().flatten();
        facts.constant = first.filter(|_| constants.all(|other| other == first)).cloned();
        if may_hold_pointer(ty) {
            facts.origins = values.clone().map(|value| self.origins(value)).collect();
        }
        if ty.is_pointer() {
            facts.nonnull_given = self.nonnull_given(returned.iter().copied()).ok();
            facts.noalias = self.first_shared_result(values.clone()).is_none();
            // A slot is gone once the function returns, and `dereferenceable` implies `noundef`.
            let is_defined = |value| {
                self.permanent_bytes(value) > 0 || is_never_undef_or_poison(self.prepared, value)
            };
            let may_be_poisoned = self.body.header.result.flags.may_make_poison();
            if !facts.origins.contains(Origins::STACK)
                && !may_be_poisoned
                && values.clone().all(is_defined)
            {
                let sources = self.sources(values, false).into_iter();
                facts.dereferenceable =
                    sources.map(|source| self.permanent_bytes(source)).min().unwrap_or(0);
            }
        }
        Some(facts)
    }

    /// Whether what the body does may depend on more than its inputs: on what `freeze`, `undef` or
    /// fast math picks, on another thread's store, or on where its stack objects happen to be.
    fn makes_choices(&self) -> bool {
        let shows_address = |value| {
            self.usage(value)
                .own
                .intersects((Usage::ADDRESS_LEAKS - Usage::NULLNESS_LEAKS) | Usage::RETURNED)
        };
        // Only outside address space 0 can a collector change a pointer's bits.
        let is_movable = |value| matches!(self.body.type_of(value).scalar(), Type::Ptr(1..));
        let chooses = |inst: InstId| match self.body.insts[inst].op {
            Op::Freeze => true,
            Op::Load { atomicity, .. } if atomicity != Atomicity::NotAtomic => true,
            _ if self.body.insts[inst].flags.contains(InstFlags::FAST_MATH) => true,
            Op::Cast(_)
                if is_movable(Value::Inst(inst)) || is_movable(self.body.operands(inst)[0]) =>
            {
                true
            }
            Op::Phi
            | Op::Select
            | Op::Copy
            | Op::Ret
            | Op::Binary(_)
            | Op::Cast(_)
            | Op::ICmp(_) => {
                let is_undef =
                    |&operand: &Value| self.body.as_const(operand) == Some(&Const::Undef);
                self.body.operands(inst).iter().any(is_undef)
            }
            Op::Alloca { .. } => shows_address(Value::Inst(inst)),
            Op::Branch | Op::Switch => {
                matches!(
                    self.body.as_const(self.body.operands(inst)[0]),
                    Some(Const::Undef | Const::Poison)
                )
            }
            _ => self
                .call(inst)
                .and_then(|call| call.result.as_ref())
                .is_some_and(|result| result.varies),
        };
        let mut copies = (0..)
            .zip(&self.body.header.params)
            .filter(|(_, attrs)| attrs.flags.contains(ValueFlags::BYVAL));
        copies.any(|(index, _)| shows_address(Value::Param(index)))
            || self.live_insts().any(chooses)
    }

    /// The values that `values` may be, or with `through_offsets` be based on.
    pub(super) fn sources(
        &self,
        values: impl Iterator<Item = Value>,
        through_offsets: bool,
    ) -> Vec<Value> {
        let (mut pending, mut seen, mut sources) =
            (Vec::from_iter(values), FxHashSet::default(), Vec::new());
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            let Value::Inst(inst) = value else {
                sources.push(value);
                continue;
            };
            let operands = self.body.operands(inst);
            let source = match self.body.insts[inst].op {
                // `nsz` lets even a `select` change the sign of a zero.
                _ if self.body.insts[inst].flags.contains(InstFlags::FAST_MATH) => None,
                Op::Phi => {
                    pending.extend(
                        self.liveness.incoming(self.prepared, inst).map(|(_, value)| value),
                    );
                    continue;
                }
                Op::Select => {
                    pending.extend(
                        [1, 2]
                            .into_iter()
                            .filter(|&n| !self.is_never_selected(inst, n))
                            .map(|n| operands[n as usize]),
                    );
                    continue;
                }
                Op::Copy => Some(operands[0]),
                // Null in one address space need not be null in another.
                Op::Cast(CastOp::AddrSpaceCast) if through_offsets => {
                    Some(operands[0]).filter(|source| !matches!(source, Value::Const(_)))
                }
                Op::Load { .. } => self.stored_value(inst),
                Op::Call(call) | Op::Invoke(call) => {
                    let returned =
                        self.calls.facts(call).result.as_ref().and_then(|result| result.returned);
                    returned.map(|index| operands[index as usize])
                }
                _ => Address::step(self.body, inst)
                    // An offset from null is how some front ends spell an integer address.
                    .filter(|step| {
                        step.offset == Some(0)
                            || (through_offsets && !matches!(step.base, Value::Const(_)))
                    })
                    .map(|step| step.base),
            };
            match source {
                Some(source) => pending.push(source),
                None => sources.push(value),
            }
        }
        sources
    }

    /// The parameter that all of `values` are.
    pub(super) fn returned_param(&self, values: impl Iterator<Item = Value>) -> Option<u32> {
        // What callers infer from the argument holds of poison too, but not of `undef`.
        let is_defined = |&value: &Value| self.body.as_const(value) != Some(&Const::Poison);
        let mut sources = self.sources(values, false).into_iter().filter(is_defined);
        let (Some(Value::Param(index)), None) = (sources.next(), sources.next()) else {
            return None;
        };
        let header = &self.body.header;
        let is_copy =
            header.params[index as usize].flags.intersects(ValueFlags::BYVAL | ValueFlags::UNKNOWN);
        (!is_copy && header.ty.params[index as usize] == header.ty.result).then_some(index)
    }

    /// A source of the result that is not a fresh allocation known to this function alone.
    pub(super) fn first_shared_result(&self, values: impl Iterator<Item = Value>) -> Option<Value> {
        self.sources(values, true).into_iter().find(|&source| {
            let is_fresh = match source {
                Value::Param(_) => false,
                Value::Const(_) => {
                    let constant = self.body.as_const(source);
                    return !matches!(constant, Some(Const::Null | Const::Undef | Const::Poison))
                        || !self.origins(source).is_empty();
                }
                Value::Inst(inst) => {
                    self.call(inst).is_some_and(|call| {
                        call.result.as_ref().is_none_or(|result| result.noalias)
                    }) || self.prepared.as_slot(source).is_some()
                }
            };
            let leaks = self.usage(source).own & (Usage::ESCAPES - Usage::NULLNESS_LEAKS);
            !is_fresh || !leaks.is_empty()
        })
    }
}
