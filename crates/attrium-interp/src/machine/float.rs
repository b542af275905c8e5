//! The few operations on `double` that decide the class of a value.

use std::num::FpCategory;

use attrium_ir::domain::FloatClasses;
use attrium_ir::{BinaryOp, CastOp, FloatKind, Inst, InstFlags, InstId, Op, Type};

use super::frame::Frame;
use super::instruction::computed;
use super::integer::signed;
use super::value::Scalar;
use super::{Machine, Stop};

pub const DOUBLE: Type = Type::Float(FloatKind::Double);
const SIGN: u128 = 1 << 63;

/// One of each magnitude, without a sign.
pub const SAMPLES: [f64; 6] = [0.0, 5e-324, 1.0, f64::MAX, f64::INFINITY, f64::NAN];

pub fn constant(ty: &Type, literal: &str) -> Result<Scalar, Stop> {
    let bits = match literal.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => literal.parse().ok().map(f64::to_bits),
    };
    bits.filter(|_| *ty == DOUBLE).map(|bits| Scalar::new(bits.into())).ok_or(Stop::Unsupported)
}

fn number(scalar: Scalar) -> f64 {
    f64::from_bits(scalar.bits as u64)
}

pub fn class_of(scalar: Scalar) -> FloatClasses {
    let (positive, negative) = match number(scalar).classify() {
        FpCategory::Nan if scalar.bits >> 51 & 1 == 1 => return FloatClasses::QNAN,
        FpCategory::Nan => return FloatClasses::SNAN,
        FpCategory::Infinite => (FloatClasses::PINF, FloatClasses::NINF),
        FpCategory::Normal => (FloatClasses::PNORM, FloatClasses::NNORM),
        FpCategory::Subnormal => (FloatClasses::PSUB, FloatClasses::NSUB),
        FpCategory::Zero => (FloatClasses::PZERO, FloatClasses::NZERO),
    };
    if scalar.bits & SIGN == 0 { positive } else { negative }
}

/// A `bitcast` only moves bits.
pub fn is_arithmetic(inst: &Inst) -> bool {
    match inst.op {
        Op::Cast(CastOp::FpToSi | CastOp::FpToUi) => true,
        Op::Cast(CastOp::BitCast) => false,
        _ => matches!(inst.ty, Type::Float(_)),
    }
}

impl<'a> Machine<'a> {
    /// LangRef leaves the sign and the payload of a new NaN open. A run keeps to one, so that equal operations agree.
    fn rounded(&self, number: f64, operands: &[Scalar]) -> Scalar {
        let nan = f64::NAN.to_bits() | self.seed << 63;
        computed(Some(if number.is_nan() { nan } else { number.to_bits() }.into()), operands)
    }

    pub(super) fn float_operation(
        &mut self,
        frame: &Frame<'a>,
        id: InstId,
    ) -> Result<Scalar, Stop> {
        let (inst, operands) = (&frame.body.insts[id], frame.body.operands(id));
        if inst.ty != DOUBLE || inst.flags.contains(InstFlags::FAST_MATH) {
            return Err(Stop::Unsupported);
        }
        let (first, width) = self.used(frame, operands[0])?;
        Ok(match inst.op {
            Op::FNeg => computed(Some(first.bits ^ SIGN), &[first]),
            Op::Cast(CastOp::SiToFp) => self.rounded(signed(first.bits, width) as f64, &[first]),
            Op::Cast(CastOp::UiToFp) if inst.flags.is_empty() => {
                self.rounded(first.bits as f64, &[first])
            }
            Op::Binary(BinaryOp::FDiv) => {
                let (second, _) = self.used(frame, operands[1])?;
                self.rounded(number(first) / number(second), &[first, second])
            }
            _ => return Err(Stop::Unsupported),
        })
    }

    /// `None` for any other intrinsic than `fabs` and `sqrt`.
    pub(super) fn float_intrinsic(&mut self, name: &str, arguments: &[Scalar]) -> Option<Scalar> {
        let (&[argument], "fabs.f64" | "sqrt.f64") = (arguments, name) else { return None };
        let argument = self.settle(argument, 64);
        Some(match name {
            "fabs.f64" => computed(Some(argument.bits & !SIGN), &[argument]),
            _ => self.rounded(number(argument).sqrt(), &[argument]),
        })
    }
}
