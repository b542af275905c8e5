//! Constants, and the instructions that neither call, jump nor access memory.

use attrium_ir::domain::Predicate;
use attrium_ir::{
    BinaryOp, CastOp, Const, ConstId, Gep, InstFlags, InstId, Op, SymbolId, Type, Value,
};

use super::float;
use super::frame::Frame;
use super::integer::{self, mask, signed};
use super::memory::width;
use super::objects::Storage;
use super::value::{Datum, Provenance, Scalar, State};
use super::{Machine, Stop};

/// `bits`, or poison, computed from `operands`.
pub fn computed(bits: Option<u128>, operands: &[Scalar]) -> Scalar {
    let result = bits.map_or(Scalar::POISON, Scalar::new);
    operands.iter().fold(result, |result, operand| result.at_best(operand.state))
}

impl<'a> Machine<'a> {
    pub(super) fn address_of(&self, symbol: SymbolId, offset: i64) -> Scalar {
        let start = self.start_of(self.symbols[symbol.0 as usize]);
        Scalar { bits: (start.bits as u64).wrapping_add_signed(offset).into(), ..start }
    }

    pub(super) fn constant(
        &self,
        pool: &dyn Fn(ConstId) -> &'a (Type, Const),
        id: ConstId,
    ) -> Result<Datum, Stop> {
        let (ty, constant) = pool(id);
        match constant {
            Const::Int(int) => Ok(Scalar::new(int.to_u128().ok_or(Stop::Unsupported)?).into()),
            Const::Null | Const::Zero => self.filled(ty, Scalar::new(0)),
            Const::Undef => self.filled(ty, Scalar::UNDEF),
            Const::Poison => self.filled(ty, Scalar::POISON),
            &Const::Address { symbol, offset, inbounds } => {
                let address = self.address_of(symbol, offset);
                let is_outside = offset as u64 > self.object(address.provenance).bytes.len() as u64;
                Ok(if inbounds && is_outside { Scalar::POISON } else { address }.into())
            }
            Const::Aggregate(elements) => {
                let elements = elements.iter().map(|&element| self.constant(pool, element));
                Ok(Datum::Aggregate(elements.collect::<Result<_, _>>()?))
            }
            Const::Bytes(bytes) => Ok(Datum::Aggregate(
                bytes.iter().map(|&byte| Scalar::new(byte.into()).into()).collect(),
            )),
            Const::Float(literal) => Ok(float::constant(ty, literal)?.into()),
            Const::FromInt(_)
            | Const::Splat(_)
            | Const::Opaque
            | Const::Confined { .. }
            | Const::InlineAsm { .. } => Err(Stop::Unsupported),
        }
    }

    pub(super) fn filled(&self, ty: &Type, scalar: Scalar) -> Result<Datum, Stop> {
        let elements: Result<_, _> = match ty {
            Type::Struct(it) => it.fields.iter().map(|field| self.filled(field, scalar)).collect(),
            Type::Array(it) | Type::Vector(it)
                if !it.scalable && self.program.store_size(ty).is_ok() =>
            {
                (0..it.length.min(4096)).map(|_| self.filled(&it.element, scalar)).collect()
            }
            _ => return width(ty).map(|_| scalar.into()),
        };
        elements.map(Datum::Aggregate)
    }

    /// Picks the bits that one use of `undef` sees.
    pub(super) fn settle(&mut self, scalar: Scalar, width: u32) -> Scalar {
        if scalar.state != State::Undef {
            return scalar;
        }
        Scalar::new(self.any_integer(width)).at_best(State::Unsettled)
    }

    /// The bits that this use of `value` sees, and their width.
    pub(super) fn used(&mut self, frame: &Frame<'a>, value: Value) -> Result<(Scalar, u32), Stop> {
        let (scalar, width) = (self.scalar(frame, value)?, width(frame.body.type_of(value))?);
        Ok((self.settle(scalar, width), width))
    }

    pub(super) fn evaluate(&mut self, frame: &Frame<'a>, id: InstId) -> Result<Datum, Stop> {
        let (inst, operands) = (&frame.body.insts[id], frame.body.operands(id));
        Ok(match inst.op {
            Op::FNeg | Op::Binary(_) | Op::Cast(_) if float::is_arithmetic(inst) => {
                self.float_operation(frame, id)?.into()
            }
            Op::Binary(op) => {
                let ((left, width), (right, _)) =
                    (self.used(frame, operands[0])?, self.used(frame, operands[1])?);
                binary(op, inst.flags, left, right, width)?.into()
            }
            Op::ICmp(predicate) => {
                let ((left, width), (right, _)) =
                    (self.used(frame, operands[0])?, self.used(frame, operands[1])?);
                self.compare(predicate, inst.flags, left, right, width).into()
            }
            Op::Cast(op) => {
                let (source, from) = self.used(frame, operands[0])?;
                let to = width(&inst.ty)?;
                let bits = integer::resize(source.bits, from, to, op == CastOp::SExt, inst.flags);
                let provenance = match op {
                    CastOp::PtrToInt | CastOp::IntToPtr | CastOp::BitCast if from == to => {
                        source.provenance
                    }
                    _ => Provenance::default(),
                };
                if !inst.ty.is_pointer() {
                    self.observe_address(source.provenance);
                }
                Scalar { provenance, ..computed(bits, &[source]) }.into()
            }
            Op::Select => {
                let (condition, _) = self.used(frame, operands[0])?;
                self.datum(frame, operands[if condition.bits == 1 { 1 } else { 2 }])?
                    .at_best(condition.state)
            }
            Op::VaArg => {
                let list = self.scalar(frame, operands[0])?;
                self.take_argument(list, &inst.ty)?
            }
            Op::Freeze => {
                let scalar = self.scalar(frame, operands[0])?;
                if scalar.state <= State::Unsettled {
                    Scalar { state: State::Defined, ..scalar }.into()
                } else {
                    Scalar::new(self.any_integer(width(&inst.ty)?)).into()
                }
            }
            Op::Gep(gep) => {
                self.element_pointer(frame, &frame.body.geps[gep], inst.flags, operands)?.into()
            }
            Op::ExtractValue | Op::ExtractElement => {
                let mut datum = self.datum(frame, operands[0])?;
                for &index in &operands[1..] {
                    let (index, _) = self.used(frame, index)?;
                    let Datum::Aggregate(elements) = datum else { return Err(Stop::Unsupported) };
                    let element =
                        usize::try_from(index.bits).ok().and_then(|index| elements.get(index));
                    datum = element
                        .map_or(Scalar::POISON.into(), |element| element.at_best(index.state));
                }
                datum
            }
            Op::InsertValue | Op::InsertElement => {
                let path = operands[2..].iter().map(|&index| self.scalar(frame, index));
                let path = path.collect::<Result<Vec<_>, _>>()?;
                inserted(&self.datum(frame, operands[0])?, &path, self.datum(frame, operands[1])?)?
            }
            Op::Alloca { size: Some(size) } => {
                let slot = self.allocate(size.into(), Storage::Stack)?;
                self.realign(slot, inst.align.bytes())?.into()
            }
            Op::LandingPad { .. } => {
                let selector = Scalar::new(self.any_integer(32));
                Datum::pair(self.allocate(0, Storage::Global)?, selector)
            }
            Op::Fence(atomicity) => {
                self.order(inst.flags, atomicity)?;
                Datum::NOTHING
            }
            _ => self.access(frame, id)?,
        })
    }

    pub(super) fn compare(
        &mut self,
        predicate: Predicate,
        flags: InstFlags,
        left: Scalar,
        right: Scalar,
        width: u32,
    ) -> Scalar {
        let is_equality = matches!(predicate, Predicate::Eq | Predicate::Ne);
        for (pointer, other) in [(left, right), (right, left)] {
            self.observe_comparison(pointer, other, is_equality);
            // A real allocator may have given a dead object's address to another.
            self.depends_on_choices |= !self.object(pointer.provenance).is_live;
        }
        computed(integer::compare(predicate, flags, left.bits, right.bits, width), &[left, right])
    }

    fn element_pointer(
        &mut self,
        frame: &Frame<'a>,
        gep: &Gep,
        flags: InstFlags,
        operands: &[Value],
    ) -> Result<Scalar, Stop> {
        let Gep::Bytes { offset, scales, index_bits: 64, .. } = gep else {
            return Err(Stop::Unsupported);
        };
        let (mut pointer, _) = self.used(frame, operands[0])?;
        let mut steps = vec![i128::from(*offset)];
        for (&index, &scale) in operands[1..].iter().zip(scales) {
            let (index, width @ ..=64) = self.used(frame, index)? else {
                return Err(Stop::Unsupported);
            };
            pointer = pointer.at_best(index.state);
            steps.push(signed(index.bits, width) * i128::from(scale));
        }
        for step in steps.into_iter().filter(|&step| step != 0) {
            let fits = |value: i128, limit: u64| (0..=i128::from(limit)).contains(&value);
            let stays = fits(i128::from(self.true_address(pointer)) + step, u64::MAX);
            let (size, start) = (
                self.object(pointer.provenance).bytes.len() as u64,
                i128::from(self.offset(pointer)),
            );
            let has_object = pointer.provenance.object != 0 || self.is_null_valid();
            let is_inside = has_object && fits(start, size) && fits(start + step, size);
            if flags.contains(InstFlags::INBOUNDS) && !is_inside
                || flags.contains(InstFlags::NSW) && !(stays && i64::try_from(step).is_ok())
                || flags.contains(InstFlags::NUW) && !(stays && step > 0)
            {
                return Ok(Scalar::POISON);
            }
            // No object lies across null, so the probe that put it there shows nothing.
            if !flags.is_empty()
                && !(1..=i128::from(u64::MAX)).contains(&(pointer.bits as i128 + step))
                && self.probe.is_some()
            {
                return Err(Stop::Unsupported);
            }
            pointer.bits = pointer.bits.wrapping_add_signed(step) & mask(64);
        }
        Ok(pointer)
    }
}

fn binary(
    op: BinaryOp,
    flags: InstFlags,
    left: Scalar,
    right: Scalar,
    width: u32,
) -> Result<Scalar, Stop> {
    use BinaryOp::{Add, And, Or, SDiv, SRem, Sub, UDiv, URem, Xor};
    let may_overflow = matches!(op, SDiv | SRem) && right.bits == mask(width) && !left.is_defined();
    if matches!(op, UDiv | SDiv | URem | SRem) && !right.is_defined() || may_overflow {
        return Err(Stop::Undefined("division with an undefined value"));
    }
    let mut result =
        computed(integer::binary(op, flags, left.bits, right.bits, width)?, &[left, right]);
    if matches!(op, Add | Sub | And | Or | Xor) && right.provenance == Provenance::default() {
        result.provenance = left.provenance;
    }
    Ok(result)
}

fn inserted(whole: &Datum, path: &[Scalar], part: Datum) -> Result<Datum, Stop> {
    match (whole, path) {
        (_, []) => Ok(part),
        (Datum::Aggregate(elements), [index, rest @ ..])
            if index.is_defined() && index.bits < elements.len() as u128 =>
        {
            let mut elements = elements.to_vec();
            elements[index.bits as usize] = inserted(&elements[index.bits as usize], rest, part)?;
            Ok(Datum::Aggregate(elements.into()))
        }
        _ => Err(Stop::Unsupported),
    }
}
