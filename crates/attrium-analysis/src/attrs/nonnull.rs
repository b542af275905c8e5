//! Whether a pointer is non-null, or poison, at some point.

use attrium_domain::{Int, Predicate};
use attrium_ir::{
    BinaryOp, BlockId, CastOp, Const, InstFlags, InstId, Op, Type, Value, ValueFlags,
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Deduction;
use crate::ranges::is_never_undef;
use crate::summary::{is_null_invalid, is_written_nonnull, param_set};
use crate::{Address, Calls, Intrinsic, ParamSet, Prepared};

/// How far one question looks up the dominator tree, along a use list, and into a condition.
const MAX_DOMINATORS: usize = 128;
const MAX_USES: usize = 64;
const MAX_CONDITION_DEPTH: u32 = 5;

/// Values, each with the instruction before which it must not be null.
type Questions = SmallVec<[(Value, InstId); 4]>;

/// Only the low bits are sure to survive, whatever the width of a pointer.
fn is_nonzero_address(address: &Int) -> bool {
    !address.is_zero() && address.trailing_zeros() < 8
}

/// Whether what defines `value` settles the matter, wherever it is used.
pub(crate) fn is_nonnull_by_definition(prepared: &Prepared, calls: &Calls, value: Value) -> bool {
    let body = &prepared.body;
    let ty = body.type_of(value);
    let is_null_invalid = is_null_invalid(ty, body.header.attrs);
    let is_promised = body.written_attrs(value).is_some_and(|attrs| {
        let is_an_object =
            attrs.flags.intersects(ValueFlags::BYVAL | ValueFlags::IN_PLACE | ValueFlags::SRET);
        is_written_nonnull(attrs, ty, body.header.attrs) || (is_an_object && is_null_invalid)
    });
    is_promised
        || match value {
            Value::Param(_) => false,
            Value::Const(constant) => match body.consts[constant].1 {
                Const::FromInt(ref address) => is_nonzero_address(address),
                Const::Address { symbol, offset, inbounds } => {
                    let object = prepared.object(symbol);
                    let stays_inside = (0..=i64::from(object.size)).contains(&offset) || inbounds;
                    object.is_nonnull && is_null_invalid && stays_inside
                }
                _ => false,
            },
            Value::Inst(inst) => match body.insts[inst].op {
                Op::Alloca { .. } => is_null_invalid,
                // From null, such a step is poison.
                Op::Gep(_) => Address::step(body, inst).is_some_and(|step| {
                    let cannot_wrap = body.insts[inst].flags.contains(InstFlags::NUW)
                        || (step.inbounds && is_null_invalid);
                    cannot_wrap && step.offset.is_some_and(|offset| offset != 0)
                }),
                Op::Cast(CastOp::IntToPtr) => {
                    body.as_int(body.operands(inst)[0]).is_some_and(is_nonzero_address)
                }
                Op::Call(call) | Op::Invoke(call) => {
                    calls.facts(call).result.as_ref().is_some_and(|result| result.is_nonnull())
                }
                _ => false,
            },
        }
}

/// A value that could not be shown non-null, and the instruction that passes it on.
#[derive(Clone, Copy, Debug)]
pub(super) struct MaybeNull {
    pub value: Value,
    pub at: InstId,
}

impl Deduction<'_> {
    /// The parameters that must be non-null for each value to be so just before its instruction.
    pub(super) fn nonnull_given(
        &self,
        values: impl IntoIterator<Item = (Value, InstId)>,
    ) -> Result<ParamSet, MaybeNull> {
        let mut pending: Questions = values.into_iter().collect();
        let mut steps_left = 256 + 4 * pending.len();
        let (mut seen, mut params) = (FxHashSet::default(), ParamSet::new());
        while let Some((value, at)) = pending.pop() {
            let failure = MaybeNull { value, at };
            // Meeting a question again is meeting a loop, which brings no new pointer.
            if is_nonnull_by_definition(self.prepared, &self.calls, value)
                || self.body.as_const(value) == Some(&Const::Poison)
                || !seen.insert((value, at))
                || self.is_checked_before(value, at)
            {
                continue;
            }
            steps_left = steps_left.checked_sub(1).ok_or(failure)?;
            match value {
                Value::Const(_) => return Err(failure),
                Value::Param(index) => params.push(index),
                Value::Inst(inst) => {
                    steps_left = steps_left
                        .checked_sub(self.body.operands(inst).len() / 4)
                        .ok_or(failure)?;
                    self.sources_of_nullness(inst, at, &mut pending).ok_or(failure)?
                }
            }
        }
        Ok(param_set(params.into_iter()))
    }

    /// Adds the questions on which that about `inst` rests. `None` if it may be null of itself.
    fn sources_of_nullness(&self, inst: InstId, at: InstId, pending: &mut Questions) -> Option<()> {
        let (data, operands) = (&self.body.insts[inst], self.body.operands(inst));
        match data.op {
            Op::Phi => {
                for (from, value) in self.liveness.incoming(self.prepared, inst) {
                    let mut is_tested = false;
                    self.nonnull_on_edge(from, data.block, &mut |pointer| {
                        is_tested |= pointer == value
                    });
                    pending.extend((!is_tested).then_some((value, self.body.terminator(from))));
                }
            }
            Op::Select => {
                for operand in
                    [1, 2].into_iter().filter(|&operand| !self.is_never_selected(inst, operand))
                {
                    let (value, mut is_tested) = (operands[operand as usize], false);
                    // An undefined pointer may pass the test and still be null.
                    let is_defined = is_never_undef(self.prepared, value);
                    self.nonnull_if(operands[0], operand == 1, &mut |pointer| {
                        is_tested |= pointer == value
                    });
                    pending.extend((!(is_tested && is_defined)).then_some((value, at)));
                }
            }
            Op::Call(call) | Op::Invoke(call) => {
                let Some(result) = &self.calls.facts(call).result else { return Some(()) };
                let needed = result
                    .nonnull_given
                    .clone()
                    .or_else(|| Some(ParamSet::from_slice(&[result.returned?])))?;
                let undecided = needed
                    .into_iter()
                    .filter(|&index| !self.arguments(inst)[index as usize].rejects_null);
                pending.extend(undecided.map(|index| (operands[index as usize], inst)));
            }
            Op::Load { .. } => pending.push((self.stored_value(inst)?, at)),
            _ => {
                let step = Address::step(self.body, inst)?;
                let keeps_nullness = step.offset == Some(0)
                    || data.flags.contains(InstFlags::NUW)
                    || (step.inbounds && is_null_invalid(&data.ty, self.body.header.attrs));
                keeps_nullness.then(|| pending.push((step.base, at)))?;
            }
        }
        Some(())
    }

    /// Whether every path to `at` tests or accesses the pointer.
    fn is_checked_before(&self, pointer: Value, at: InstId) -> bool {
        // After a second return, an instruction's result may be that of a later run of it.
        if matches!(pointer, Value::Const(_))
            || (self.prepared.has_hidden_edges && matches!(pointer, Value::Inst(_)))
        {
            return false;
        }
        let Prepared { cfg, dominators, uses, .. } = self.prepared;
        let (mut found, mut is_compared) = (false, false);
        let direct = uses.of(pointer).iter().take(MAX_USES).map(|used| used.user);
        let derived = direct.clone().filter(|&user| {
            matches!(self.body.insts[user].op, Op::Gep(_) | Op::ICmp(_) | Op::Cast(_))
        });
        let indirect = derived
            .flat_map(|user| uses.of(Value::Inst(user)).iter().take(4).map(|used| used.user));
        for user in direct.chain(indirect) {
            is_compared |= matches!(self.body.insts[user].op, Op::ICmp(_));
            if self.prepared.dominates(user, at) {
                self.demands_of(user, &mut |demand| {
                    found |= demand.nonnull && demand.base == pointer
                });
                if found {
                    return true;
                }
            }
        }
        let sole_way_into = |block| {
            let predecessors = Some(cfg.predecessors(block)).filter(|all| all.len() <= MAX_USES)?;
            let mut live =
                predecessors.iter().filter(|&&from| self.liveness.is_edge_live(from, block));
            live.next().copied().filter(|_| live.next().is_none())
        };
        let earlier = |&block: &BlockId| sole_way_into(block).or(dominators.parent(block));
        let above = std::iter::successors(Some(self.body.insts[at].block), earlier);
        for block in above.take(if is_compared { MAX_DOMINATORS } else { 0 }) {
            if let Some(from) = sole_way_into(block) {
                self.nonnull_on_edge(from, block, &mut |tested| found |= tested == pointer);
            }
            if found {
                break;
            }
        }
        found
    }

    /// Reports the pointers that cannot be null when the edge is taken.
    pub(super) fn nonnull_on_edge(
        &self,
        from: BlockId,
        to: BlockId,
        report: &mut dyn FnMut(Value),
    ) {
        let branch = self.body.terminator(from);
        if let (Op::Branch, &[if_true, if_false]) =
            (self.body.insts[branch].op, self.body.targets(branch))
            && if_true != if_false
        {
            self.nonnull_if(self.body.operands(branch)[0], to == if_true, report);
        }
    }

    /// Reports the pointers that cannot be null when `condition` is `holds`.
    pub(super) fn nonnull_if(&self, condition: Value, holds: bool, report: &mut dyn FnMut(Value)) {
        self.nonnull_within(condition, holds, MAX_CONDITION_DEPTH, report);
    }

    /// `condition` is an integer of any width, and holds when it is not zero.
    fn nonnull_within(
        &self,
        condition: Value,
        holds: bool,
        depth: u32,
        report: &mut dyn FnMut(Value),
    ) {
        let (Value::Inst(inst), Some(depth)) = (condition, depth.checked_sub(1)) else { return };
        let (data, operands) = (&self.body.insts[inst], self.body.operands(inst));
        let is_zero = |value| {
            self.body
                .as_const(value)
                .is_some_and(|c| *c == Const::Null || matches!(c, Const::Int(int) if int.is_zero()))
        };
        let is_true =
            |value| self.body.as_int(value).is_some_and(|int| int.bits() == 1 && int.is_one());
        let mut inside = |value, holds| self.nonnull_within(value, holds, depth, report);
        match (data.op, operands) {
            (Op::ICmp(predicate), &[left, right])
                if predicate.is_equality() && (is_zero(left) || is_zero(right)) =>
            {
                let (tested, differs) = (
                    if is_zero(left) { right } else { left },
                    holds == (predicate == Predicate::Ne),
                );
                if !self.body.type_of(tested).is_pointer() {
                    inside(tested, differs);
                } else if differs {
                    report(tested);
                }
            }
            (Op::Cast(CastOp::PtrToAddr), &[pointer]) if holds => report(pointer),
            // `nonnull` speaks only of the address, and a wide pointer has other bits.
            (Op::Cast(CastOp::PtrToInt), &[pointer])
                if holds
                    && !self.prepared.converts_wide_pointers
                    && *self.body.type_of(pointer) == Type::Ptr(0) =>
            {
                report(pointer)
            }
            (Op::Cast(CastOp::ZExt | CastOp::SExt) | Op::Copy, &[source]) => inside(source, holds),
            (Op::Binary(BinaryOp::Xor), &[source, mask]) if is_true(mask) => inside(source, !holds),
            (Op::Binary(BinaryOp::And), &[left, right]) if holds => {
                [left, right].into_iter().for_each(|part| inside(part, true))
            }
            (Op::Binary(BinaryOp::Or), &[left, right]) if !holds => {
                [left, right].into_iter().for_each(|part| inside(part, false))
            }
            (Op::Select, &[first, second, other]) if holds && is_zero(other) => {
                [first, second].into_iter().for_each(|part| inside(part, true))
            }
            (Op::Select, &[first, other, second]) if !holds && is_true(other) => {
                [first, second].into_iter().for_each(|part| inside(part, false))
            }
            (Op::Call(_), _) if self.prepared.intrinsic(inst) == Some(Intrinsic::Identity) => {
                inside(operands[0], holds)
            }
            _ => {}
        }
    }

    /// Whether a pointer is non-null or poison just before `at`, whatever the arguments are.
    pub fn is_nonnull(&self, value: Value, at: InstId) -> bool {
        self.body.type_of(value).is_pointer()
            && self.nonnull_given([(value, at)]).is_ok_and(|params| params.is_empty())
    }
}
