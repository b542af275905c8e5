//! Where poison comes from, and where it goes, by one instruction at a time.

use attrium_domain::WrappedRange;
use attrium_ir::{
    BinaryOp, Body, CastOp, Gep, Index, Inst, InstFlags, InstId, Op, Type, Value, ValueAttrs,
    ValueFlags,
};
use smallvec::{SmallVec, smallvec};

use crate::Intrinsic;
use crate::equivalences::Reason;
use crate::equivalences::calls::Role;
use crate::equivalences::solver::Solver;
use crate::equivalences::terms::Kind;

pub(super) const POISON_FLAGS: InstFlags = InstFlags::NUW
    .union(InstFlags::NSW)
    .union(InstFlags::EXACT)
    .union(InstFlags::DISJOINT)
    .union(InstFlags::NNEG)
    .union(InstFlags::SAMESIGN)
    .union(InstFlags::INBOUNDS)
    .union(InstFlags::FAST_MATH);

/// How many instructions or uses one question looks at.
const MAX_STEPS: usize = 24;

/// Whether the result depends on the operands alone.
pub fn is_pure(op: Op) -> bool {
    matches!(
        op,
        Op::Binary(_)
            | Op::FNeg
            | Op::Cast(_)
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Select
            | Op::Gep(_)
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ShuffleVector
            | Op::ExtractValue
            | Op::InsertValue
    )
}

/// Whether `other` turns into poison every value that `attrs` do.
fn promises_no_more(attrs: &ValueAttrs, other: &ValueAttrs) -> bool {
    let is_within =
        |range: &WrappedRange| other.range.as_ref().is_some_and(|it| range.contains_range(it));
    attrs.flags.contains(ValueFlags::NOUNDEF)
        || !attrs.flags.intersects(ValueFlags::MAY_POISON | ValueFlags::UNKNOWN)
            && other.flags.contains(attrs.flags & ValueFlags::NONNULL)
            && attrs.range.as_deref().is_none_or(is_within)
}

/// Whether the attributes or metadata of a call or a load add no poison, beyond what those of `other` do.
pub(super) fn adds_no_poison(body: &Body, value: Value, other: Option<Value>) -> bool {
    let result = |value: Option<Value>| value.and_then(|it| body.written_attrs(it));
    let arguments = |value: Option<Value>| {
        let call = value.and_then(|value| body.definition(value)?.0.call());
        call.map_or(&[][..], |call| body.argument_attrs(&body.calls[call]))
    };
    let none = &ValueAttrs::NONE;
    let mut passed = arguments(Some(value)).iter().enumerate();
    promises_no_more(result(Some(value)).unwrap_or(none), result(other).unwrap_or(none))
        && passed.all(|(n, attrs)| promises_no_more(attrs, arguments(other).get(n).unwrap_or(none)))
}

/// Whether `inst` is a `getelementptr` whose flags also speak of addresses on the way that are not known.
pub(super) fn has_unseen_promises(body: &Body, inst: InstId) -> bool {
    let Inst { op: Op::Gep(gep), flags, .. } = body.insts[inst] else { return false };
    flags.intersects(POISON_FLAGS) && !matches!(body.geps[gep], Gep::Bytes { lead: Some(_), .. })
}

impl Solver<'_> {
    /// The value that a copy, a load, a call or the like hands on unchanged.
    pub fn passed_on(&self, value: Value) -> Option<Value> {
        let Value::Inst(inst) = value else { return None };
        let (finding, operands) = (self.findings[inst.index()], self.body.operands(inst));
        let accessed = |access| match self.body.definition(Value::Inst(access))? {
            (Op::Store { .. }, operands) => Some(operands[0]),
            (Op::Load { .. }, _) => adds_no_poison(self.body, Value::Inst(access), Some(value))
                .then_some(Value::Inst(access)),
            _ => None,
        };
        match (self.body.insts[inst].op, finding.reason, operands) {
            (Op::Copy, ..) => Some(operands[0]),
            (Op::Gep(gep), _, &[base]) => {
                matches!(self.body.geps[gep], Gep::Bytes { offset: 0, .. }).then_some(base)
            }
            (Op::Load { .. }, Reason::Written(store), _) => accessed(store),
            (Op::Load { .. }, Reason::Promised, _) => accessed(finding.condition?),
            (Op::Select, _, &[condition, if_true, if_false]) => {
                Some(if self.body.as_int(condition)?.is_one() { if_true } else { if_false })
            }
            (Op::ExtractValue, _, &[aggregate, field]) => self.inserted_into(aggregate, field),
            _ => match self.inputs.calls.of(self.body, inst)?.role {
                Role::Returns(index) => Some(operands[index as usize]),
                _ => None,
            },
        }
    }

    /// Whether `value` is poison only if what it [passes on](Self::passed_on) is. A function that returns its
    /// argument may still return poison instead.
    pub(super) fn passes_on_without_poison(&self, value: Value) -> bool {
        let Value::Inst(inst) = value else { return false };
        let is_faithful = match self.body.insts[inst].op.call() {
            Some(call) => self.inputs.prepared.is_plain_identity(inst, call),
            None => !has_unseen_promises(self.body, inst),
        };
        is_faithful && adds_no_poison(self.body, value, None)
    }

    fn inserted_into(&self, mut aggregate: Value, field: Value) -> Option<Value> {
        for _ in 0..MAX_STEPS {
            let (Op::InsertValue, &[rest, part, inserted]) = self.body.definition(aggregate)?
            else {
                break;
            };
            if inserted == field {
                return Some(part);
            }
            aggregate = rest;
        }
        None
    }

    /// The operation on integers that defines `value`.
    fn intrinsic(&self, value: Value) -> Option<Intrinsic> {
        let Value::Inst(inst) = value else { return None };
        match self.inputs.calls.of(self.body, inst)?.role {
            Role::Intrinsic(intrinsic) => Some(intrinsic),
            _ => None,
        }
    }

    /// The operands of a scalar that make it poison.
    pub(super) fn spreading_operands(&self, value: Value) -> &[Value] {
        let Some((op, operands)) = self.body.definition(value) else { return &[] };
        match (op, operands) {
            _ if matches!(self.body.type_of(value), Type::Vector(_)) => &[],
            (Op::Cast(_), &[source]) if matches!(self.body.type_of(source), Type::Vector(_)) => &[],
            (
                Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Gep(_),
                _,
            ) => operands,
            (Op::Call(_), _) if self.intrinsic(value).is_some() => operands,
            (Op::Select, _) => &operands[..1],
            (Op::ExtractValue, &[whole, _]) if self.intrinsic(whole).is_some() => &operands[..1],
            _ => &[],
        }
    }

    /// Whether `value` is poison only if an operand is.
    pub(super) fn only_spreads(&self, value: Value) -> bool {
        use Intrinsic::{Abs, Ctlz, Cttz, SShlSat, UShlSat};
        let Value::Inst(inst) = value else { return false };
        let is_total = match self.body.insts[inst].op {
            Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => {
                let amount = self.body.as_int(self.body.operands(inst)[1]);
                amount.is_some_and(|amount| amount.to_shift_amount().is_some())
            }
            Op::Cast(CastOp::FpToSi | CastOp::FpToUi | CastOp::AddrSpaceCast) => false,
            // One poison bit makes the whole result poison.
            Op::Cast(CastOp::ByteCast) => false,
            // One poison lane makes every lane that takes its bits poison.
            Op::Cast(CastOp::BitCast) => {
                !matches!(self.body.type_of(self.body.operands(inst)[0]), Type::Vector { .. })
            }
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => false,
            Op::Call(_) => {
                let is_total = |it| !matches!(it, Abs | Ctlz | Cttz | SShlSat | UShlSat);
                self.intrinsic(value).is_some_and(is_total)
                    && adds_no_poison(self.body, value, None)
            }
            op => is_pure(op),
        };
        is_total && !self.body.insts[inst].flags.intersects(POISON_FLAGS)
    }

    /// Neither `undef` nor poison, going by its operands too.
    pub fn is_computed_well(&self, value: Value) -> bool {
        self.all_the_way(value, |value| match self.body.definition(value) {
            _ if self.is_well_defined(value) => Some(&[]),
            Some((op, operands)) if op == Op::Copy || self.only_spreads(value) => {
                adds_no_poison(self.body, value, None).then_some(operands)
            }
            _ => None,
        })
    }

    /// Whether `value` is all that its number denotes, and so poison only if its whole class is.
    pub(super) fn is_exact(&self, value: Value) -> bool {
        self.all_the_way(value, |value| {
            let Value::Inst(inst) = value else {
                let is_parameter = matches!(value, Value::Param(_));
                return (is_parameter || self.is_well_defined(value)).then_some(&[][..]);
            };
            let (data, finding) = (&self.body.insts[inst], self.findings[inst.index()]);
            if self.is_well_defined(value) || self.terms.kind(finding.number) == Kind::Opaque(value)
            {
                return Some(&[]);
            }
            if data.flags.intersects(POISON_FLAGS) || !adds_no_poison(self.body, value, None) {
                return None;
            }
            match (data.op, finding.reason) {
                (Op::Load { .. }, Reason::SameMemory) => Some(&[]),
                (Op::Phi | Op::Copy, _) | (_, Reason::SameOperation | Reason::SameCall) => {
                    Some(self.body.operands(inst))
                }
                _ => None,
            }
        })
    }

    /// Whether `step` accepts `value` and all the values that it leads on to.
    fn all_the_way<'s>(
        &'s self,
        value: Value,
        step: impl Fn(Value) -> Option<&'s [Value]>,
    ) -> bool {
        let mut seen: SmallVec<[Value; 8]> = smallvec![value];
        for index in 0..MAX_STEPS {
            let Some(&value) = seen.get(index) else { return true };
            let Some(next) = step(value).filter(|next| next.len() < MAX_STEPS) else { break };
            for &value in next {
                if !seen.contains(&value) {
                    seen.push(value);
                }
            }
        }
        false
    }

    /// Whether a use that is undefined for poison has run before `here`.
    pub(super) fn was_relied_on(&self, value: Value, here: InstId) -> bool {
        let prepared = self.inputs.prepared;
        let mut pending: SmallVec<[_; 8]> =
            prepared.uses.of(value).iter().take(MAX_STEPS).collect();
        for index in 0..MAX_STEPS {
            let Some(&&it) = pending.get(index) else { break };
            let is_strict = match self.body.insts[it.user].op {
                Op::Load { .. } | Op::Branch | Op::Switch => true,
                Op::Store { .. } => it.operand == 1,
                _ => self
                    .inputs
                    .calls
                    .of(self.body, it.user)
                    .is_some_and(|call| call.role == Role::Assume && it.operand == 0),
            };
            if is_strict && prepared.dominates(it.user, here) {
                return true;
            }
            let user = Value::Inst(it.user);
            if (it.operand as usize) < self.spreading_operands(user).len() {
                pending.extend(prepared.uses.of(user).iter().take(MAX_STEPS));
            }
        }
        false
    }
}
