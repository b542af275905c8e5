//! From the ranges of an instruction's operands to the range of its result.

use attrium_domain::{Checked, Int, NoWrap, Predicate, WrappedRange};
use attrium_ir::{BinaryOp, CastOp, InstFlags, Op, Type};

use super::solution::{compare, is_available, tracked_bits};
use super::solver::{Solver, truth};
use super::state::State;
use crate::ids::{InstId, Value};
use crate::poison::{is_never_undef, is_never_undef_or_poison};
use crate::tables::TableLoad;

/// How many of a value's dependents are looked at, so that a much-used value stays cheap.
pub(super) const MAX_DEPENDENTS: usize = 16;

impl Solver<'_> {
    /// The range of a definition that is the same in every state.
    pub fn fixed_range(&self, inst: InstId, bits: u32) -> Option<WrappedRange> {
        let own = match self.body.insts[inst].op {
            _ if self.ranges.lemmas.equal.contains_key(&inst) => return None,
            Op::Load { .. } if TableLoad::of(self.function, inst).is_none() => {
                self.globals.loaded_range(self.body, inst)
            }
            Op::Alloca { .. } | Op::Gep(_) => None,
            op => self.callee_results.get(op.call().filter(|&call| !self.reads_arguments(call))?),
        };
        Some(self.with_promises(
            Value::Inst(inst),
            own.cloned().unwrap_or_else(|| WrappedRange::full(bits)),
        ))
    }

    /// `None` if `inst` needs no range of its own: its type has none, or it is a phi or a copy.
    pub fn definition_range(&mut self, inst: InstId, state: State) -> Option<WrappedRange> {
        let (data, value) = (&self.body.insts[inst], Value::Inst(inst));
        let operands = self.body.operands(inst);
        let bits = self
            .result_bits(inst)
            .filter(|_| data.op != Op::Phi && self.ranges.root(value) == value)?;
        let range = match data.op {
            Op::Select => self.select_range(operands, state),
            Op::Binary(_) => self.across_select(inst, state).or_else(|| self.evaluate(inst, state)),
            Op::Load { .. } => match self.globals.loaded_range(self.body, inst) {
                Some(held) => Some(held.clone()),
                None => self.table_load_range(inst, state),
            },
            Op::ExtractValue => self.evaluate(inst, state).or_else(|| {
                let &[whole, index] = operands else { return None };
                let field = (self.body.as_int(index)?.to_u64()?, &data.ty);
                self.ranges.field(self.function, (whole, state), field, &mut 16)
            }),
            Op::Call(call) | Op::Invoke(call) if self.function.call(call).intrinsic.is_none() => {
                self.result_for_arguments(inst, call, state)
            }
            Op::Copy => self.ranges.lookup(state, operands[0]).cloned(),
            // A range covers every choice for `undef`, but not what poison becomes.
            Op::Freeze => self
                .ranges
                .lookup(state, operands[0])
                .filter(|range| {
                    !range.is_full() && is_never_undef_or_poison(self.function, operands[0])
                })
                .cloned(),
            _ => self.evaluate(inst, state),
        };
        let mut range = range.unwrap_or_else(|| WrappedRange::full(bits));
        if let Some(equal) = self.equal_range(inst, state) {
            range = range.intersect(&equal);
        }
        if let Some(call) = data.op.call() {
            let returned =
                self.calls.facts(call).result.as_ref().and_then(|result| result.returned);
            let returned =
                returned.and_then(|index| self.ranges.lookup(state, operands[index as usize]));
            for known in self.callee_results.get(call).into_iter().chain(returned) {
                range = range.intersect(known);
            }
        } else if !matches!(data.op, Op::Load { .. } | Op::Copy) && !data.ty.is_pointer() {
            return Some(range);
        }
        Some(self.with_promises(value, range))
    }

    /// The range of a call to `llvm.*.with.overflow` is that of its overflow bit.
    pub fn result_bits(&self, inst: InstId) -> Option<u32> {
        match self.checked(inst) {
            Some(_) => tracked_bits(self.body.type_of(self.body.operands(inst)[0])).map(|_| 1),
            _ => tracked_bits(&self.body.insts[inst].ty),
        }
    }

    /// Whether [`Self::evaluate`] can say more about `inst` when more is known about its operands.
    pub fn is_function_of_operands(&self, inst: InstId) -> bool {
        let is_pure = match self.body.insts[inst].op {
            Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::ExtractValue | Op::Freeze => true,
            _ => self.function.arithmetic(inst).is_some(),
        };
        is_pure && self.result_bits(inst).is_some()
    }

    /// `None` is unknown.
    pub fn evaluate(&self, inst: InstId, state: State) -> Option<WrappedRange> {
        let (data, operands) = (&self.body.insts[inst], self.body.operands(inst));
        let operand = |index: usize| self.ranges.lookup(state, operands[index]);
        match data.op {
            Op::Binary(op) => self.binary_range(op, data.flags, [operands[0], operands[1]], state),
            Op::Cast(op) => {
                let (source, bits) = (operand(0)?, tracked_bits(&data.ty)?);
                match op {
                    CastOp::PtrToInt | CastOp::IntToPtr => self.zeroness_across(inst, source, bits),
                    _ => op.range(data.flags, source, bits),
                }
            }
            Op::ICmp(predicate) => {
                let operands = [operands[0], operands[1]];
                let same_sign =
                    data.flags.contains(InstFlags::SAMESIGN) && !predicate.is_equality();
                let outcome = self.decide(predicate, operands, state).or_else(|| {
                    same_sign
                        .then(|| self.decide(predicate.with_other_signedness(), operands, state))?
                });
                outcome.map(truth)
            }
            Op::ExtractValue => self.checked_part(operands, state),
            Op::Call(_) => self.intrinsic_range(inst, state),
            _ => None,
        }
    }

    /// Carries "is zero" or "is not zero" through `ptrtoint` or `inttoptr`, in either direction, when
    /// the cast keeps every bit.
    pub fn zeroness_across(
        &self,
        cast: InstId,
        known: &WrappedRange,
        bits: u32,
    ) -> Option<WrappedRange> {
        let types = (&self.body.insts[cast].ty, self.body.type_of(self.body.operands(cast)[0]));
        let ((&Type::Ptr(0), &Type::Int(width)) | (&Type::Int(width), &Type::Ptr(0))) = types
        else {
            return None;
        };
        if known.is_full() || known.is_empty() || Some(width) != self.function.address_bits {
            None
        } else if known.unsigned_max().is_zero() {
            Some(WrappedRange::constant(Int::zero(bits)))
        } else {
            (!known.unsigned_min().is_zero()).then(|| WrappedRange::non_zero(bits))
        }
    }

    fn binary_range(
        &self,
        op: BinaryOp,
        flags: InstFlags,
        operands: [Value; 2],
        state: State,
    ) -> Option<WrappedRange> {
        let (left, right) =
            (self.ranges.lookup(state, operands[0])?, self.ranges.lookup(state, operands[1])?);
        let cancels = || operands[0] == operands[1] && is_never_undef(self.function, operands[0]);
        let range = op.range(flags, left, right)?;
        Some(match op {
            BinaryOp::Sub | BinaryOp::Xor if cancels() => {
                WrappedRange::constant(Int::zero(left.bits()))
            }
            BinaryOp::Sub => self.ordered_difference(range, flags.no_wrap(), operands, state),
            _ => range,
        })
    }

    /// Narrows the `difference` of two values by what is known of their order.
    fn ordered_difference(
        &self,
        mut difference: WrappedRange,
        wrap: NoWrap,
        operands: [Value; 2],
        state: State,
    ) -> WrappedRange {
        let zero = WrappedRange::constant(Int::zero(difference.bits()));
        // Two addresses are equal exactly when their pointers are.
        let pointers = operands.map(|value| match self.body.definition(self.ranges.root(value)) {
            Some((Op::Cast(CastOp::PtrToInt), &[pointer]))
                if *self.body.type_of(pointer) == Type::Ptr(0) =>
            {
                Some(pointer)
            }
            _ => None,
        });
        let (compared, wrap) = match pointers {
            [Some(left), Some(right)] if Some(zero.bits()) == self.function.address_bits => {
                ([left, right], NoWrap::NONE)
            }
            _ => (operands, wrap),
        };
        for relation in self.known_relations(compared, state) {
            if relation.is_equality() || relation.is_signed() && wrap.signed {
                difference = difference.intersect(&WrappedRange::allowed_by(relation, &zero));
            } else if relation.implies(Predicate::Ne) {
                difference = difference.intersect(&WrappedRange::non_zero(zero.bits()));
            }
            if let (Predicate::Ugt | Predicate::Uge, Some(left)) =
                (relation, self.ranges.lookup(state, operands[0]).filter(|_| compared == operands))
            {
                difference = difference.intersect(&WrappedRange::allowed_by(Predicate::Ule, left));
            }
        }
        difference
    }

    /// What earlier comparisons of the same two variables have shown.
    fn known_relations(
        &self,
        operands: [Value; 2],
        state: State,
    ) -> impl Iterator<Item = Predicate> {
        // A pointer shares its root with other pointers into the same object.
        let identity = |value| {
            if self.body.type_of(value).is_pointer() { value } else { self.ranges.root(value) }
        };
        let [left, right] = operands.map(identity);
        let key = self.ranges.key(right).and(self.ranges.key(self.ranges.root(left)));
        let users = key.map_or(&[][..], |key| self.dependents.get(key));
        users.iter().take(MAX_DEPENDENTS).filter_map(move |&user| {
            let (Op::ICmp(predicate), &[a, b]) =
                (self.body.insts[user].op, self.body.operands(user))
            else {
                return None;
            };
            let predicate = match [a, b].map(identity) {
                pair if pair == [left, right] => predicate,
                pair if pair == [right, left] => predicate.swapped(),
                _ => return None,
            };
            // With `samesign` it could be poison although its operands are not.
            if !self.body.insts[user].flags.is_empty()
                || !is_available(self.function, Value::Inst(user), self.point)
            {
                return None;
            }
            let holds = self.ranges.lookup(state, Value::Inst(user))?.as_constant()?.is_one();
            Some(if holds { predicate } else { predicate.inverse() })
        })
    }

    fn decide(&self, predicate: Predicate, operands: [Value; 2], state: State) -> Option<bool> {
        let (left, right) =
            (self.ranges.lookup(state, operands[0])?, self.ranges.lookup(state, operands[1])?);
        let is_pointer = self.body.type_of(operands[0]).is_pointer();
        if let Some(outcome) = compare(is_pointer, predicate, left, right) {
            return Some(outcome);
        }
        if right.as_constant().is_some() {
            let has_hole = !is_pointer
                && (predicate.is_equality() || left.wraps_signed() || left.wraps_unsigned());
            let test = |range: &WrappedRange| range.compare(predicate, right);
            return has_hole.then(|| {
                self.ranges.on_every_path(self.function, operands[0], self.point, &test)
            })?;
        }
        if operands[0] == operands[1] && is_never_undef(self.function, operands[0]) {
            return Some(predicate.holds_when_equal());
        }
        self.known_relations(operands, state).find_map(|known| {
            (known.implies(predicate) || known.implies(predicate.inverse()))
                .then(|| known.implies(predicate))
        })
    }

    /// Each arm is read under its outcome of the condition, which covers min, max, abs and clamps.
    fn select_range(&mut self, operands: &[Value], state: State) -> Option<WrappedRange> {
        let condition = self.ranges.lookup(state, operands[0])?.clone();
        // With `undef` in the condition, an arm may see other values than the test did.
        let is_reliable = is_never_undef(self.function, operands[0]);
        let mark = self.ranges.store.mark();
        let arms = [(true, operands[1]), (false, operands[2])].map(|(outcome, arm)| {
            let chosen =
                if is_reliable { self.learn(state, operands[0], &truth(outcome)) } else { state };
            let is_possible = chosen.is_reachable() && condition.contains(&Int::from_bool(outcome));
            let range = self.ranges.lookup(if is_possible { chosen } else { state }, arm)?;
            Some(if is_possible { range.clone() } else { WrappedRange::empty(range.bits()) })
        });
        self.ranges.store.rewind(mark);
        Some(arms[0].as_ref()?.union(arms[1].as_ref()?))
    }

    /// For `x + (x < 0 ? 10 : 0)` and the like: the operation under each outcome of the condition.
    fn across_select(&mut self, inst: InstId, state: State) -> Option<WrappedRange> {
        let (body, data) = (self.body, &self.body.insts[inst]);
        let (Op::Binary(op), &[left, right]) = (data.op, body.operands(inst)) else { return None };
        let (side, select) =
            [left, right].into_iter().enumerate().find_map(|(side, operand)| {
                match body.definition(operand)? {
                    (Op::Select, select)
                        if select[1..].iter().all(|&arm| body.as_int(arm).is_some()) =>
                    {
                        Some((side, select))
                    }
                    _ => None,
                }
            })?;
        if !is_never_undef(self.function, select[0]) {
            return None;
        }
        let (mark, plain) = (self.ranges.store.mark(), self.evaluate(inst, state)?);
        let cases = [(true, select[1]), (false, select[2])].map(|(outcome, arm)| {
            let chosen = self.learn(state, select[0], &truth(outcome));
            let operands = if side == 0 { [arm, right] } else { [left, arm] };
            chosen.is_reachable().then(|| {
                self.binary_range(op, data.flags, operands, chosen).unwrap_or_else(|| plain.clone())
            })
        });
        self.ranges.store.rewind(mark);
        Some(WrappedRange::hull(plain.bits(), cases.into_iter().flatten()).intersect(&plain))
    }

    pub fn checked(&self, call: InstId) -> Option<(Checked, bool)> {
        self.function.intrinsic(call)?.checked()
    }

    /// The call behind `extractvalue` of an `llvm.*.with.overflow`, and whether the overflow bit is taken.
    pub fn checked_call(&self, extract_operands: &[Value]) -> Option<(InstId, bool)> {
        let &[aggregate, index] = extract_operands else { return None };
        let Value::Inst(call) = self.ranges.root(aggregate) else { return None };
        self.checked(call).and(Some((call, self.body.as_int(index)?.is_one())))
    }

    fn checked_part(&self, operands: &[Value], state: State) -> Option<WrappedRange> {
        let (call, is_overflow_bit) = self.checked_call(operands)?;
        let overflow = self.ranges.lookup(state, Value::Inst(call))?;
        if is_overflow_bit {
            return Some(overflow.clone());
        }
        let (operation, signed) = self.checked(call)?;
        let fits = *overflow == truth(false);
        let operand = |index: usize| self.ranges.lookup(state, self.body.operands(call)[index]);
        Some(operand(0)?.checked(
            operation,
            operand(1)?,
            NoWrap { unsigned: fits && !signed, signed: fits && signed },
        ))
    }
}
