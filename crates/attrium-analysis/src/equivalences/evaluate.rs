//! The number of one instruction, from the numbers of its operands.

use attrium_ir::order::Position;
use attrium_ir::{CastOp, Const, ConstId, Gep, GepId, Index, InstFlags, Op, Type};
use smallvec::SmallVec;

use super::answers::Reason;
use super::solver::{Finding, Solver};
use super::terms::{Kind, Number, Term, Ty};
use crate::calls::Role;
use crate::ids::{InstId, Value};
use crate::poison::is_never_undef_or_poison;
use crate::symbols::intrinsics::Intrinsic;

/// Reads operands for one evaluation, and notes the first condition that helped.
struct Operands {
    uses_conditions: bool,
    condition: Option<InstId>,
    /// The instruction, until one of its operands has been `undef`.
    undef_user: Option<InstId>,
}

impl Operands {
    fn new(inst: InstId, uses_conditions: bool) -> Self {
        Self { uses_conditions, condition: None, undef_user: Some(inst) }
    }
}

impl Solver<'_> {
    /// The number of a value at its definition. `None` if it may differ between uses, as `undef` does.
    pub fn number_of(&mut self, value: Value) -> Option<Number> {
        if let Value::Inst(inst) = value {
            let number = *self.classes.read(inst.index(), &mut self.agenda);
            return Some(number).filter(|&it| it != Number::NONE && !self.terms.may_be_undef(it));
        }
        let slot = self.fixed_slot(value);
        if self.fixed_numbers[slot] == Number::NONE {
            let ty = self.terms.ty_of(self.body.type_of(value));
            self.fixed_numbers[slot] = match value {
                Value::Const(constant) => self.number_of_constant(constant, ty)?,
                _ => self.terms.intern(Term::new(Kind::Opaque(value), ty, &[])),
            };
        }
        Some(self.fixed_numbers[slot])
    }

    /// The number of a parameter or a constant, or `NONE` if nothing has asked for it.
    pub fn fixed_number(&self, value: Value) -> Number {
        self.fixed_numbers[self.fixed_slot(value)]
    }

    /// The number of any value, once solving is over.
    pub fn settled_number(&self, value: Value) -> Number {
        match value {
            Value::Inst(inst) => self.findings[inst].number,
            _ => self.fixed_number(value),
        }
    }

    fn fixed_slot(&self, value: Value) -> usize {
        match value {
            Value::Const(constant) => self.body.header.params.len() + constant.index(),
            _ => self.body.local_index(value).unwrap_or_default(),
        }
    }

    fn number_of_constant(&mut self, id: ConstId, ty: Ty) -> Option<Number> {
        match &self.body.consts[id].1 {
            Const::Aggregate(_) | Const::Bytes(_) => {
                Some(self.terms.intern(Term::new(Kind::Aggregate(id), ty, &[])))
            }
            &Const::Splat(lane) => {
                let (lane_type, lane) = &self.body.consts[lane];
                let lane_type = self.terms.ty_of(lane_type);
                let lane = self.number_of_scalar(lane, lane_type)?;
                Some(self.terms.intern(Term::new(Kind::Splat, ty, &[lane])))
            }
            Const::Opaque | Const::Confined { .. } => {
                Some(self.terms.intern(Term::new(Kind::Opaque(Value::Const(id)), ty, &[])))
            }
            scalar => self.number_of_scalar(scalar, ty),
        }
    }

    /// A constant that names no others, from any body or initializer.
    pub fn number_of_scalar(&mut self, constant: &Const, ty: Ty) -> Option<Number> {
        match (constant, ty) {
            (&Const::Address { symbol, offset, .. }, Ty::Ptr(space)) => {
                let symbol = self.terms.intern(Term::new(Kind::Symbol(symbol), ty, &[]));
                Some(self.terms.offset(symbol, offset, self.index_bits(space)?))
            }
            (Const::FromInt(address), _) => {
                let address = self.terms.int(address.clone());
                Some(self.terms.cast(CastOp::IntToPtr, address, ty))
            }
            (Const::Int(_) | Const::Float(_) | Const::Null | Const::Zero | Const::Poison, _) => {
                Some(self.terms.literal(ty, constant.clone()))
            }
            _ => None,
        }
    }

    /// `None` where offsets are too wide to compute with.
    pub fn index_bits(&self, space: u32) -> Option<u32> {
        Some(self.layout.index_bits(space)).filter(|bits| (1..=64).contains(bits))
    }

    fn operand(&mut self, value: Value, operands: &mut Operands) -> Option<Number> {
        let Some(number) = self.steady_number(value) else {
            let (user, ty) =
                (operands.undef_user.take()?, self.terms.ty_of(self.body.type_of(value)));
            let position = self.order.position(user);
            return Some(self.terms.intern_at(Term::new(Kind::Undef(user), ty, &[]), position));
        };
        if !operands.uses_conditions {
            return Some(number);
        }
        let (number, condition) = self.conditions.refine(number);
        operands.condition = operands.condition.or(condition);
        Some(number)
    }

    /// `None` for an instruction without a result. `memory` is the last write or merge before it.
    pub fn evaluate(&mut self, inst: InstId, memory: Position) -> Option<Finding> {
        let ty = match &self.body.insts[inst].ty {
            Type::Void => return None,
            ty => self.terms.ty_of(ty),
        };
        self.has_merged_uses = false;
        let mut operands = Operands::new(inst, true);
        let Some((number, reason)) = self.expression(inst, ty, memory, &mut operands) else {
            let kind = match self.spreads_undef(inst) {
                true => Kind::Undef(inst),
                false => Kind::Opaque(Value::Inst(inst)),
            };
            let number = self.terms.intern_at(Term::new(kind, ty, &[]), self.order.position(inst));
            return Some(Finding::new(number, Reason::SameOperation));
        };
        let mut plain = number;
        if operands.condition.is_some() && self.terms.as_literal(number).is_none() {
            let mut operands = Operands::new(inst, false);
            plain = self.expression(inst, ty, memory, &mut operands).map_or(number, |(n, _)| n);
        }
        let (number, on_result) = self.conditions.refine(number);
        let (rule, reason) = (reason, if on_result.is_some() { Reason::Condition } else { reason });
        let merges_uses_on_edge = rule == Reason::PhiOfOps && self.has_merged_uses;
        let condition = on_result.or(operands.condition);
        Some(Finding { number, plain, reason, rule, condition, merges_uses_on_edge })
    }

    /// Whether an instruction that has no expression may be handing on an `undef`.
    fn spreads_undef(&mut self, inst: InstId) -> bool {
        let body = self.body;
        let operands = match body.insts[inst].op {
            Op::Freeze | Op::Alloca { .. } => return false,
            // These lack an expression only when they read an `undef`.
            Op::ExtractValue => return true,
            Op::Load { .. } => return self.aliasing.plain_load(inst, ()).is_some(),
            _ => match self.aliasing.role(inst) {
                Role::Intrinsic(_) | Role::Repeatable => body.arguments(inst),
                _ if body.insts[inst].op.call().is_some() => return false,
                _ => body.operands(inst),
            },
        };
        operands
            .iter()
            .any(|&operand| self.steady_number(operand).is_none_or(|it| self.terms.holds_undef(it)))
    }

    /// As `number_of`, but `None` for a vector with an `undef` lane too.
    pub fn steady_number(&mut self, value: Value) -> Option<Number> {
        let body = self.body;
        if let (Type::Vector(_), Some(Const::Aggregate(lanes))) =
            (body.type_of(value), body.as_const(value))
            && lanes.iter().any(|&lane| body.consts[lane].1 == Const::Undef)
        {
            return None;
        }
        self.number_of(value)
    }

    fn expression(
        &mut self,
        inst: InstId,
        ty: Ty,
        memory: Position,
        operands: &mut Operands,
    ) -> Option<(Number, Reason)> {
        let body = self.body;
        let values = body.operands(inst);
        // Fast-math flags let each instruction round in its own way.
        if body.insts[inst].flags.contains(InstFlags::FAST_MATH) {
            return None;
        }
        let mut location = None;
        let (number, reason) = match body.insts[inst].op {
            Op::Copy => return Some((self.operand(values[0], operands)?, Reason::StackSlot)),
            Op::Freeze if is_never_undef_or_poison(self.prepared, values[0]) => {
                return Some((self.operand(values[0], operands)?, Reason::Simplified));
            }
            Op::Binary(op) => self.operation(Kind::Binary(op), ty, values, operands)?,
            Op::FNeg => self.operation(Kind::FNeg, ty, values, operands)?,
            Op::Cast(
                CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr | CastOp::AddrSpaceCast,
            ) if self.layout.is_unstable(body.type_of(values[0]))
                || self.layout.is_unstable(&body.insts[inst].ty) =>
            {
                return None;
            }
            Op::Cast(op) => self.operation(Kind::Cast(op), ty, values, operands)?,
            Op::Select => self.operation(Kind::Select, ty, values, operands)?,
            Op::ICmp(predicate) => self.operation(Kind::ICmp(predicate), ty, values, operands)?,
            Op::FCmp(outcomes) => self.operation(Kind::FCmp(outcomes), ty, values, operands)?,
            Op::ExtractElement => self.operation(Kind::ExtractElement, ty, values, operands)?,
            Op::ShuffleVector => self.operation(Kind::ShuffleVector, ty, values, operands)?,
            Op::InsertElement | Op::InsertValue => self.insertion(inst, ty, operands)?,
            Op::ExtractValue => self.extraction(values, operands)?,
            Op::Gep(gep) => (self.gep(gep, ty, values, operands)?, Reason::SameAddress),
            // Reading through it is undefined.
            Op::Load { .. }
                if matches!(body.as_const(values[0]), Some(Const::Undef | Const::Poison)) =>
            {
                return Some((self.terms.poison(ty), Reason::Simplified));
            }
            Op::Load { .. } => {
                let address = self.operand(values[0], operands)?;
                if operands.uses_conditions
                    && let Some(contents) = self.group_contents(inst, ty)
                    && let (known, Some(site)) = self.conditions.refine(contents)
                {
                    operands.condition = Some(site);
                    return Some((known, Reason::Promised));
                }
                let read = location.insert(self.aliasing.plain_load(inst, address)?);
                self.load(*read, ty, memory, Some(inst))?
            }
            Op::Call(_) | Op::Invoke(_) => self.call(inst, ty, memory, operands)?,
            _ => return None,
        };
        // Only a load's own term is known to be read at its location.
        let location = location.filter(|_| reason == Reason::SameMemory);
        match self.through_phis(number, location.as_ref()) {
            Some(merged) if self.terms.ty(merged) == ty => Some((merged, Reason::PhiOfOps)),
            _ => Some((number, reason)),
        }
    }

    fn term(&mut self, kind: Kind, ty: Ty, values: &[Value], read: &mut Operands) -> Option<Term> {
        let mut operands = [Number::NONE; 3];
        for (number, &value) in operands.iter_mut().zip(values) {
            *number = self.operand(value, read)?;
        }
        // An identity such as `x - x = 0` fails in a lane that is `undef`.
        let is_lanewise = matches!(kind, Kind::Binary(_) | Kind::ICmp(_) | Kind::FCmp(_));
        let has_undef_lane =
            |&it: &Number| self.terms.holds_undef(it) && !self.terms.may_be_undef(it);
        if is_lanewise && operands.iter().any(has_undef_lane) {
            return None;
        }
        Some(self.terms.ordered(Term { kind, ty, operands }))
    }

    fn simplify(&mut self, term: Term) -> (Number, Reason) {
        let number = self.terms.simplified(term);
        let is_unchanged = self.terms.term(number) == term;
        (number, if is_unchanged { Reason::SameOperation } else { Reason::Simplified })
    }

    fn operation(
        &mut self,
        kind: Kind,
        ty: Ty,
        values: &[Value],
        operands: &mut Operands,
    ) -> Option<(Number, Reason)> {
        let term = self.term(kind, ty, values, operands)?;
        let (number, reason) = self.simplify(term);
        let is_test = matches!(kind, Kind::ICmp(_) | Kind::FCmp(_)) && ty == Ty::BOOL;
        if !is_test || self.terms.as_literal(number).is_some() {
            return Some((number, reason));
        }
        if let Kind::ICmp(predicate) = kind
            && let Some(outcome) = self.promised_outcome(predicate, values[0], values[1])
        {
            return Some((self.terms.bool(outcome), Reason::Promised));
        }
        if operands.uses_conditions
            && let Some((outcome, site)) = self.conditions.decide(term, &self.terms)
        {
            operands.condition = Some(site);
            return Some((self.terms.bool(outcome), Reason::Condition));
        }
        Some((number, reason))
    }

    fn gep(&mut self, gep: GepId, ty: Ty, values: &[Value], read: &mut Operands) -> Option<Number> {
        let (Gep::Bytes { offset, scales, .. }, Ty::Ptr(space)) = (&self.body.geps[gep], ty) else {
            return None;
        };
        let bits = self.index_bits(space)?;
        let mut pointer = self.operand(values[0], read)?;
        for (&index, &scale) in values[1..].iter().zip(scales) {
            let index = self.operand(index, read)?;
            pointer = self.terms.indexed(pointer, index, scale, bits);
        }
        Some(self.terms.offset(pointer, *offset, bits))
    }

    fn field(&self, index: Value) -> Option<u32> {
        self.body.as_int(index)?.to_u64()?.try_into().ok()
    }

    fn extraction(&mut self, values: &[Value], read: &mut Operands) -> Option<(Number, Reason)> {
        let mut ty = self.body.type_of(values[0]);
        let mut found = (self.operand(values[0], read)?, Reason::SameOperation);
        for &index in &values[1..] {
            let field = self.field(index)?;
            ty = match ty {
                Type::Struct(of) => of.fields.get(field as usize)?,
                Type::Array(of) => &of.element,
                _ => return None,
            };
            found = if let Kind::Aggregate(constant) = self.terms.kind(found.0)
                && let Const::Aggregate(fields) = &self.body.consts[constant].1
            {
                (
                    self.steady_number(Value::Const(*fields.get(field as usize)?))?,
                    Reason::Simplified,
                )
            } else {
                let ty = self.terms.ty_of(ty);
                self.simplify(Term::new(Kind::ExtractValue(field), ty, &[found.0]))
            };
        }
        Some(found)
    }

    fn insertion(&mut self, inst: InstId, ty: Ty, read: &mut Operands) -> Option<(Number, Reason)> {
        let &[whole, part, index] = self.body.operands(inst) else { return None };
        let whole = self.operand(whole, read)?;
        let part = self.operand(part, read)?;
        let term = match self.body.insts[inst].op {
            Op::InsertValue => Term::new(Kind::InsertValue(self.field(index)?), ty, &[whole, part]),
            _ => Term::new(Kind::InsertElement, ty, &[whole, part, self.operand(index, read)?]),
        };
        Some(self.simplify(term))
    }

    fn call(
        &mut self,
        inst: InstId,
        ty: Ty,
        memory: Position,
        operands: &mut Operands,
    ) -> Option<(Number, Reason)> {
        let arguments = self.body.arguments(inst);
        match self.aliasing.role(inst) {
            Role::Intrinsic(intrinsic) => {
                self.operation(Kind::Intrinsic(intrinsic), ty, arguments, operands)
            }
            Role::Returns(index) => {
                let argument = self.operand(*arguments.get(index as usize)?, operands)?;
                (self.terms.ty(argument) == ty).then_some((argument, Reason::Returned))
            }
            Role::Yields => {
                let result =
                    self.aliasing.inputs.calls.calls.of(self.body, inst)?.result.as_ref()?;
                Some((self.terms.int(result.constant.clone()?), Reason::Returned))
            }
            Role::Repeatable => {
                let numbers = self.body.operands(inst).iter().map(|&it| self.operand(it, operands));
                let mut numbers: SmallVec<[Number; 8]> = numbers.collect::<Option<_>>()?;
                if numbers.iter().any(|&number| self.terms.may_be_undef(number)) {
                    return None;
                }
                if self.prepared.intrinsic(inst) == Some(Intrinsic::Commutative) {
                    numbers[..2].sort_unstable_by_key(|&number| self.terms.rank(number));
                }
                let list =
                    numbers.into_iter().fold(Number::NONE, |list, it| self.terms.append(list, it));
                let memory = self.memory_read_by_call(inst, list, memory);
                let term = Term::new(Kind::Call { memory }, ty, &[list]);
                Some((self.terms.intern_at(term, memory), Reason::SameCall))
            }
            _ => None,
        }
    }
}
