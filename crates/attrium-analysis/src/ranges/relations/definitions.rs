//! The inequalities that the definition of a value gives. An operation that may wrap equals its exact result only once
//! that is shown to fit.

use attrium_domain::{Checked, Int, Linear};
use attrium_ir::{BinaryOp, CastOp, Gep, InstFlags, Op};

use super::problem::{Problem, Split, limits, number};
use crate::ids::{InstId, Value};
use crate::ranges::lemmas::Relation;
use crate::symbols::intrinsics::Intrinsic;

impl Problem<'_> {
    /// The reading in which the definition of `inst` says the most.
    pub fn natural_reading(&self, inst: InstId, asked: bool, is_either: bool) -> bool {
        use Intrinsic::*;
        let (function, data) = (self.prover.function, &self.prover.body.insts[inst]);
        match data.op {
            Op::Binary(BinaryOp::AShr | BinaryOp::SDiv | BinaryOp::SRem)
            | Op::Cast(CastOp::SExt) => true,
            Op::Binary(BinaryOp::Or) if data.flags.contains(InstFlags::DISJOINT) => asked,
            Op::Binary(
                BinaryOp::LShr | BinaryOp::UDiv | BinaryOp::URem | BinaryOp::And | BinaryOp::Or,
            )
            | Op::Cast(CastOp::ZExt | CastOp::PtrToInt) => false,
            Op::Call(_) => match function.intrinsic(inst) {
                Some(SMin | SMax | SAddSat | SSubSat) => true,
                Some(UMin | UMax | UAddSat | USubSat) => false,
                _ => asked,
            },
            Op::ExtractValue if let Some((_, _, signed)) = self.checked_call(inst) => signed,
            _ if is_either
                && data.flags.contains(InstFlags::NSW) != data.flags.contains(InstFlags::NUW) =>
            {
                data.flags.contains(InstFlags::NSW) && !data.ty.is_pointer()
            }
            _ => asked,
        }
    }

    /// The `llvm.*.with.overflow` whose wrapped result `extract` takes.
    fn checked_call(&self, extract: InstId) -> Option<(InstId, Checked, bool)> {
        let &[Value::Inst(call), field] = self.prover.body.operands(extract) else { return None };
        let (operation, signed) = self.prover.function.intrinsic(call)?.checked()?;
        self.prover.body.as_int(field)?.is_zero().then_some((call, operation, signed))
    }

    /// The mathematical result, if it is linear.
    pub fn exact(
        &mut self,
        operation: Checked,
        [left, right]: [Value; 2],
        signed: bool,
    ) -> Option<Linear> {
        let (left, right) = (self.form(left, signed)?, self.form(right, signed)?);
        match operation {
            Checked::Add => left.plus(&right),
            Checked::Sub => left.minus(&right),
            Checked::Mul if let Some(factor) = left.as_constant() => right.times(factor),
            Checked::Mul => left.times(right.as_constant()?),
        }
    }

    /// `own` is `exact` brought into its width, by wrapping or by saturating. That only lowers what is too large, and
    /// only raises what is too small.
    fn fit(
        &mut self,
        own: &Linear,
        exact: &Linear,
        [least, greatest]: [Linear; 2],
        is_promised: bool,
    ) {
        if is_promised {
            return self.equal(own, exact);
        }
        self.rule(exact.minus(&least), exact.minus(own), None);
        self.rule(greatest.minus(exact), own.minus(exact), None);
    }

    fn tie(&mut self, node: usize, operands: &[Value]) {
        self.nodes[node].parts =
            operands.iter().map(|&it| self.prover.ranges.canonical(self.prover.body, it)).collect();
    }

    /// Adds that a phi or a select is `source`.
    pub fn choose(&mut self, node: usize, source: Value) {
        self.tie(node, &[source]);
        for (signed, own) in [false, true].into_iter().zip(self.nodes[node].forms.clone()) {
            if let Some((own, source)) = own.and_then(|own| Some((own, self.form(source, signed)?)))
            {
                self.equal(&own, &source);
            }
        }
    }

    pub fn define(&mut self, node: usize, inst: InstId, signed: bool) -> Option<()> {
        let (function, body) = (self.prover.function, self.prover.body);
        let (data, operands) = (&body.insts[inst], body.operands(inst));
        let own = &self.nodes[node].forms[usize::from(signed)].clone()?;
        match data.op {
            Op::Phi if let Some(taken) = self.merges.iter().position(|&it| it == data.block) => {
                let from = body.insts[self.places[taken + 1].inst].block;
                self.choose(node, body.incoming(inst).find(|input| input.0 == from)?.1);
            }
            Op::Phi => self.splits.push(Split::Merge(data.block)),
            Op::Select => self.splits.push(Split::Select(inst)),
            Op::Binary(op) => {
                self.tie(node, operands);
                self.binary(own, inst, op, signed)?;
            }
            Op::Cast(op) => {
                self.tie(node, operands);
                let bits = data.ty.int_bits()?;
                let is_whole_address =
                    op == CastOp::PtrToInt && Some(bits) == function.address_bits;
                (is_whole_address || matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt))
                    .then_some(())?;
                let source = self.form(operands[0], signed)?;
                self.fit(
                    own,
                    &source,
                    limits(bits, signed),
                    op != CastOp::Trunc || is_promised(data.flags, signed),
                );
                if data.flags.contains(InstFlags::NNEG) {
                    let source = self.form(operands[0], true)?;
                    self.equal(own, &source);
                }
            }
            Op::Gep(gep)
                if let Gep::Bytes { offset, scales, index_bits: bits @ ..=64, leading_offset } =
                    &body.geps[gep] =>
            {
                data.flags
                    .intersects(InstFlags::NSW | InstFlags::NUW)
                    .then(|| self.tie(node, operands))?;
                let base = self.form(operands[0], false)?;
                if data.flags.contains(InstFlags::NUW) {
                    self.at_least(own, &base);
                }
                // With `nusw` the address is its base plus each signed offset, and none of that wraps.
                let mut sum = base
                    .offset((*offset).into())
                    .filter(|_| data.flags.contains(InstFlags::NSW) && leading_offset.is_some())?;
                for (&index, &scale) in operands[1..].iter().zip(scales) {
                    (body.type_of(index).int_bits()? <= *bits && (1..1 << 15).contains(&scale))
                        .then_some(())?;
                    sum = sum.plus_times(&self.form(index, true)?, scale.into())?;
                }
                self.equal(own, &sum);
            }
            Op::ExtractValue => {
                let (call, operation, _) = self.checked_call(inst)?;
                let &[left, right] = body.arguments(call) else { return None };
                self.tie(node, &[left, right]);
                let fits = self.range(Value::Inst(call))?.as_constant().is_some_and(Int::is_zero);
                let exact = self.exact(operation, [left, right], signed)?;
                self.fit(own, &exact, limits(data.ty.int_bits()?, signed), fits);
            }
            Op::Call(_) if let Some(intrinsic) = function.arithmetic(inst) => {
                let &[left, right] = body.arguments(inst) else { return None };
                self.tie(node, &[left, right]);
                self.intrinsic(own, intrinsic, [left, right], signed)?;
            }
            // Those parameters are `noundef`.
            Op::Call(call) | Op::Invoke(call) => {
                for &(predicate, index) in &self.prover.ranges.returned.get(&call)?.relations {
                    self.assume(Relation {
                        subject: Value::Inst(inst),
                        predicate,
                        other: operands[index as usize],
                    });
                }
            }
            _ => {}
        }
        Some(())
    }

    fn binary(&mut self, own: &Linear, inst: InstId, op: BinaryOp, signed: bool) -> Option<()> {
        use BinaryOp::*;
        let (body, data) = (self.prover.body, &self.prover.body.insts[inst]);
        let (&[left, right], bits) = (body.operands(inst), data.ty.int_bits()?) else {
            return None;
        };
        let is_promised =
            is_promised(data.flags, signed) || data.flags.contains(InstFlags::DISJOINT);
        let (constant, first) = (body.as_int(right), self.form(left, signed)?);
        let power = constant.and_then(Int::to_shift_amount).map(|amount| 1_i128 << amount);
        let exact = match op {
            // Where it may wrap, any number with the same low bits will do, and the smallest fits most often.
            Add if let Some(step) = constant => {
                first.offset(number(step, signed || !is_promised)?)?
            }
            Add => self.exact(Checked::Add, [left, right], signed)?,
            Or if is_promised => self.exact(Checked::Add, [left, right], signed)?,
            Sub => self.exact(Checked::Sub, [left, right], signed)?,
            Mul => self.exact(Checked::Mul, [left, right], signed)?,
            Shl => first.times(power?)?,
            Xor if constant?.is_all_ones() => {
                Linear::constant(if signed { -1 } else { (1 << bits) - 1 }).minus(&first)?
            }
            And if let Some((shift, keeps_low)) = self.split_by(left, constant) => {
                let multiple = self.shared_quotient(&first, 1 << shift)?.times(1 << shift)?;
                let part = if keeps_low { first.minus(&multiple)? } else { multiple };
                self.equal(own, &part);
                return Some(());
            }
            URem if let Some(divisor @ 1..) = constant.and_then(|it| number(it, false)) => {
                let multiple = self.shared_quotient(&first, divisor)?.times(divisor)?;
                self.equal(own, &first.minus(&multiple)?);
                return Some(());
            }
            LShr | AShr if let Some(divisor) = power => {
                return self.quotient(own, &first, divisor, false, data.flags);
            }
            UDiv | SDiv if let Some(divisor @ 1..) = constant.and_then(|it| number(it, signed)) => {
                return self.quotient(own, &first, divisor, op == SDiv, data.flags);
            }
            _ => return self.bound_by_operands(own, op, first, right),
        };
        self.fit(own, &exact, limits(bits, signed), is_promised);
        Some(())
    }

    /// Where a mask cuts `value` in two, and whether it keeps the low part or the high one.
    fn split_by(&self, value: Value, mask: Option<&Int>) -> Option<(u32, bool)> {
        let (mask, used) = (mask?, self.range(value)?.unsigned_max().active_bits());
        let (low, high) = (mask.not().trailing_zeros(), mask.trailing_zeros());
        if low > 0 && low == mask.active_bits() {
            return (low < used).then_some((low, true));
        }
        (high < used && high + mask.lshr(high).not().trailing_zeros() >= used)
            .then_some((high, false))
    }

    /// The variable for `dividend / divisor`, rounded down. The dividend is not negative.
    fn shared_quotient(&mut self, dividend: &Linear, divisor: i128) -> Option<Linear> {
        if let Some(known) = self.quotients.iter().find(|it| (&it.0, it.1) == (dividend, divisor)) {
            return Some(known.2.clone());
        }
        let quotient = self.system.variable(0, i128::from(u64::MAX) / divisor)?;
        self.quotient(&quotient, dividend, divisor, false, InstFlags::empty())?;
        Some(quotient)
    }

    fn quotient(
        &mut self,
        own: &Linear,
        dividend: &Linear,
        divisor: i128,
        rounds_to_zero: bool,
        flags: InstFlags,
    ) -> Option<()> {
        let rest = dividend.plus_times(own, -divisor)?;
        let most = Linear::constant(if flags.contains(InstFlags::EXACT) { 0 } else { divisor - 1 });
        self.at_least(&most, &rest);
        if rounds_to_zero {
            self.at_least(&rest, &most.times(-1)?);
            self.rule(Some(dividend.clone()), Some(rest.clone()), None);
            self.rule(dividend.times(-1), rest.times(-1), None);
        } else {
            self.system.assume(rest);
            match self.quotients.iter().find(|it| (&it.0, it.1) == (dividend, divisor)) {
                Some((.., same)) => self.equal(own, &same.clone()),
                None => self.quotients.push((dividend.clone(), divisor, own.clone())),
            }
        }
        Some(())
    }

    /// For the operations that are not linear.
    fn bound_by_operands(
        &mut self,
        own: &Linear,
        op: BinaryOp,
        first: Linear,
        right: Value,
    ) -> Option<()> {
        let bits = self.prover.body.type_of(right).int_bits()?;
        match op {
            BinaryOp::LShr | BinaryOp::UDiv => self.at_least(&first, own),
            BinaryOp::URem => {
                let divisor = self.form(right, false)?;
                self.at_least(&first, own);
                self.at_least(&divisor, &own.offset(1)?);
            }
            BinaryOp::SRem => {
                let divisor = self.form(right, true)?;
                self.rule(Some(divisor.clone()), divisor.minus(&own.offset(1)?), None);
                self.rule(Some(first.clone()), first.minus(own), None);
            }
            BinaryOp::And => {
                let second = self.form(right, false)?;
                self.at_least(&first, own);
                self.at_least(&second, own);
                self.at_least(&own.plus(&limits(bits, false)[1])?, &first.plus(&second)?);
            }
            BinaryOp::Or => {
                let second = self.form(right, false)?;
                self.at_least(own, &first);
                self.at_least(own, &second);
                self.at_least(&first.plus(&second)?, own);
            }
            _ => {}
        }
        Some(())
    }

    fn intrinsic(
        &mut self,
        own: &Linear,
        intrinsic: Intrinsic,
        operands: [Value; 2],
        signed: bool,
    ) -> Option<()> {
        use Intrinsic::*;
        let limits = limits(
            self.prover.body.type_of(operands[0]).int_bits().filter(|&bits| bits <= 64)?,
            signed,
        );
        matches!(intrinsic, UMin | SMin | UMax | SMax | UAddSat | SAddSat | USubSat | SSubSat)
            .then_some(())?;
        let (first, second) = (self.form(operands[0], signed)?, self.form(operands[1], signed)?);
        match intrinsic {
            UMin | SMin | UMax | SMax => {
                for operand in [&first, &second] {
                    if matches!(intrinsic, UMin | SMin) {
                        self.at_least(operand, own)
                    } else {
                        self.at_least(own, operand)
                    }
                }
                self.splits.push(Split::Either([own.minus(&first)?, own.minus(&second)?]));
            }
            UAddSat | SAddSat => self.fit(own, &first.plus(&second)?, limits, false),
            _ => self.fit(own, &first.minus(&second)?, limits, false),
        }
        if intrinsic == UAddSat {
            [first, second].iter().for_each(|operand| self.at_least(own, operand));
        } else if intrinsic == USubSat {
            self.at_least(&first, own);
            self.splits.push(Split::Either([own.minus(&first.minus(&second)?)?, own.clone()]));
        }
        Some(())
    }
}

fn is_promised(flags: InstFlags, signed: bool) -> bool {
    flags.contains(if signed { InstFlags::NSW } else { InstFlags::NUW })
}
