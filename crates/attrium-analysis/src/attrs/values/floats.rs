//! `nofpclass`: from constants, attributes, conversions of integers, and operations on the sign.

use std::num::FpCategory;

use attrium_domain::FloatClasses;
use attrium_ir::{CastOp, Const, ConstId, FloatKind, FunctionFlags, InstFlags, Op, Type};

use super::{Found, MAX_STEPS, Placed, Values, Walk};
use crate::ids::{InstId, Value};
use crate::liveness::LiveBody;
use crate::symbols::floats::FloatOperation;

/// How many operations deep one question goes.
const MAX_DEPTH: u32 = 4;

impl Values<'_> {
    /// The classes that any lane of `values` may be in. It is never all of them.
    pub(super) fn classes(&self, values: &[Placed]) -> Found<FloatClasses> {
        self.possible(values, MAX_DEPTH, &mut { MAX_STEPS })
    }

    fn possible(&self, values: &[Placed], depth: u32, steps: &mut usize) -> Found<FloatClasses> {
        let (mut walk, mut all) = (Walk::new(values.iter().copied()), FloatClasses::empty());
        while let Some(placed @ (value, at)) = walk.pending.pop() {
            let found = match value {
                Value::Const(id) => self.of_constant(id),
                _ if !walk.is_new(&placed, placed)? => continue,
                _ => {
                    *steps = steps.checked_sub(1).ok_or(placed)?;
                    let given = !self.given(value).nofpclass;
                    match value {
                        Value::Inst(inst)
                            if given.is_all()
                                && let Some(choices) = self.choices(inst, at) =>
                        {
                            walk.pending.extend(choices);
                            continue;
                        }
                        Value::Inst(inst) if depth > 0 => {
                            given & self.of_operation(inst, at, depth - 1, steps).unwrap_or(given)
                        }
                        _ => given,
                    }
                }
            };
            // Some targets make a NaN quiet as they pass it on, and some swap the two kinds.
            all |=
                if found.intersects(FloatClasses::NAN) { found | FloatClasses::NAN } else { found };
            let zeros = FloatClasses::PZERO | FloatClasses::NZERO;
            if all.intersects(zeros)
                && self.live.body.header.attrs.flags.contains(FunctionFlags::NO_SIGNED_ZEROS)
            {
                all |= zeros;
            }
            if all.is_all() {
                return Err(placed);
            }
        }
        Ok(all)
    }

    fn of_constant(&self, id: ConstId) -> FloatClasses {
        match &self.live.body.consts[id] {
            (_, Const::Poison) => FloatClasses::empty(),
            (_, Const::Zero) => FloatClasses::PZERO,
            (_, Const::Splat(element)) => self.of_constant(*element),
            (_, Const::Aggregate(lanes)) if lanes.len() <= MAX_STEPS => {
                lanes.iter().map(|&lane| self.of_constant(lane)).collect()
            }
            (Type::Float(kind), Const::Float(literal)) => {
                of_literal(*kind, literal).unwrap_or(FloatClasses::all())
            }
            _ => FloatClasses::all(),
        }
    }

    fn of_operation(
        &self,
        inst: InstId,
        at: InstId,
        depth: u32,
        steps: &mut usize,
    ) -> Option<FloatClasses> {
        let LiveBody { prepared, body, .. } = self.live;
        let (data, operands) = (&body.insts[inst], body.operands(inst));
        let mut first =
            || self.possible(&[(operands[0], at)], depth, steps).unwrap_or(FloatClasses::all());
        match data.op {
            _ if data.flags.contains(InstFlags::FAST_MATH) => None,
            // The sign of a pair of doubles is not one bit.
            _ if *data.ty.scalar() == Type::Float(FloatKind::PpcFp128) => None,
            Op::FNeg => Some(first().negated()),
            Op::Cast(op @ (CastOp::SiToFp | CastOp::UiToFp)) => {
                let bits = body.type_of(operands[0]).scalar().int_bits()?;
                // Every format but `half` has an exponent of at least eight bits.
                let finite_bits =
                    if *data.ty.scalar() == Type::Float(FloatKind::Half) { 15 } else { 127 };
                let mut large = FloatClasses::PNORM;
                large.set(FloatClasses::PINF, bits > finite_bits);
                let negative = if op == CastOp::SiToFp { large.negated() } else { large };
                Some(FloatClasses::PZERO | large | negative)
            }
            Op::Call(call) if self.live.calls.facts(call).has_targets_result => {
                Some(match prepared.call(call).sole_target()?.function.float_operation? {
                    FloatOperation::Abs => first().magnitudes(),
                    FloatOperation::Sqrt => {
                        FloatClasses::NAN | FloatClasses::NZERO | FloatClasses::POSITIVE
                    }
                })
            }
            _ => None,
        }
    }
}

/// For a `float` or a `double` that is spelled in decimal, or as the bits of a `double` or of its own type.
/// `None` for a type other than `float` and `double`, and for a spelling that is not read.
pub fn literal_value(kind: FloatKind, literal: &str) -> Option<f64> {
    let bits = |digits| u64::from_str_radix(digits, 16).ok();
    Some(match (kind, literal.strip_prefix("f0x"), literal.strip_prefix("0x")) {
        (FloatKind::Float, Some(own), _) => f32::from_bits(bits(own)?.try_into().ok()?).into(),
        (FloatKind::Double, Some(digits), _)
        | (FloatKind::Float | FloatKind::Double, _, Some(digits)) => f64::from_bits(bits(digits)?),
        (FloatKind::Float, ..) => literal.parse::<f32>().ok()?.into(),
        (FloatKind::Double, ..) => literal.parse().ok()?,
        _ => return None,
    })
}

fn of_literal(kind: FloatKind, literal: &str) -> Option<FloatClasses> {
    let number = literal_value(kind, literal)?;
    let category =
        if kind == FloatKind::Float { (number as f32).classify() } else { number.classify() };
    let positive = match category {
        FpCategory::Nan => FloatClasses::NAN,
        FpCategory::Infinite => FloatClasses::PINF,
        FpCategory::Zero => FloatClasses::PZERO,
        FpCategory::Subnormal => FloatClasses::PSUB,
        FpCategory::Normal => FloatClasses::PNORM,
    };
    Some(if number.is_sign_negative() { positive.negated() } else { positive })
}
