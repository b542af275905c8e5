//! What a function returns: `noreturn`, `returned`, and the attributes of its result.

use std::cell::LazyCell;

use attrium_domain::Usage;
use attrium_ir::{Atomicity, CastOp, Const, Index, InstFlags, Op, Type, ValueFlags};
use rustc_hash::FxHashSet;

use super::permanent::permanent_bytes;
use super::stages::Stages;
use super::values::Values;
use crate::ids::{Address, InstId, Value};
use crate::liveness::LiveBody;
use crate::nan::{shows_nan_bits, stores_float};
use crate::poison::is_never_undef_or_poison;
use crate::summary::{ObjectKinds, ParamFacts, ResultFacts};

pub fn live_returns(live: LiveBody<'_>) -> impl Iterator<Item = InstId> {
    let LiveBody { prepared, body, .. } = live;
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
            && live.is_live(inst)
    })
}

/// Each returned value with its `ret`; `None` if there is a way out that is not a `ret`.
pub fn returned_values(live: LiveBody<'_>) -> Option<Vec<(Value, InstId)>> {
    let value =
        |inst| live.body.operands(inst).first().filter(|_| live.body.insts[inst].op == Op::Ret);
    live_returns(live).map(|inst| Some((*value(inst)?, inst))).collect()
}

/// `None` if the function never returns. `params` are what its certain uses demand.
pub fn result_facts(stages: Stages<'_>, params: &[ParamFacts]) -> Option<ResultFacts> {
    let live @ LiveBody { prepared, body, .. } = stages.live;
    live_returns(live).next()?;
    let mut facts = ResultFacts { varies: makes_choices(stages), ..ResultFacts::UNKNOWN };
    let Some(returned) = returned_values(live) else { return Some(facts) };
    let (ty, values) = (&body.header.ty.result, returned.iter().map(|&(value, _)| value));
    facts.returned = returned_param(stages, values.clone());
    let mut constants = values.clone().map(|value| live.constant(value));
    let first = constants.next().flatten();
    facts.constant = first.filter(|_| constants.all(|other| other == first)).cloned();
    facts.value = Values::new(stages.nullness(), &|index| params[index as usize]).facts(&returned);
    if ty.may_hold_pointer() {
        facts.origins =
            values.clone().map(|value| stages.origins.of(prepared, value).kinds).collect();
    }
    if ty.is_pointer() {
        facts.nonnull_given = stages.nullness().nonnull_given(returned.iter().copied()).ok();
        facts.noalias = first_shared_result(stages, values.clone()).is_none();
        // A slot is gone once the function returns, and `dereferenceable` implies `noundef`.
        let is_defined = |value| {
            permanent_bytes(prepared, value) > 0 || is_never_undef_or_poison(prepared, value)
        };
        if facts.origins.contains(ObjectKinds::STACK) {
            facts.value.dereferenceable_or_null = 0;
        }
        let may_be_poisoned = body.header.result.flags.may_make_poison();
        if !facts.origins.contains(ObjectKinds::STACK)
            && !may_be_poisoned
            && values.clone().all(is_defined)
        {
            let sources = sources(stages, values, false).into_iter();
            facts.dereferenceable =
                sources.map(|source| permanent_bytes(prepared, source)).min().unwrap_or(0);
        }
    }
    Some(facts)
}

/// Whether what the body does may depend on more than its inputs: on what `freeze`, `undef` or
/// fast math picks, on another thread's store, or on where its stack objects happen to be.
fn makes_choices(stages: Stages<'_>) -> bool {
    let live @ LiveBody { body, .. } = stages.live;
    let shows_address = |value| {
        stages
            .uses
            .of(value)
            .own
            .intersects((Usage::ADDRESS_LEAKS - Usage::NULLNESS_LEAKS) | Usage::RETURNED)
    };
    // Only outside address space 0 can a collector change a pointer's bits.
    let is_movable = |value| matches!(body.type_of(value).scalar(), Type::Ptr(1..));
    let has_float_stores = LazyCell::new(|| live.insts().any(|it| stores_float(live.prepared, it)));
    let chooses = |inst: InstId| match body.insts[inst].op {
        // A weak exchange may fail for no reason.
        Op::Freeze | Op::CmpXchg { .. } | Op::AtomicRmw { .. } => true,
        Op::Load { atomicity, .. } if atomicity != Atomicity::NotAtomic => true,
        _ if body.insts[inst].flags.contains(InstFlags::FAST_MATH) => true,
        _ if shows_nan_bits(live.prepared, inst) => true,
        Op::Load { .. } if body.insts[inst].ty.scalar().int_bits().is_some() => *has_float_stores,
        Op::Cast(_) if is_movable(Value::Inst(inst)) || is_movable(body.operands(inst)[0]) => true,
        Op::Phi | Op::Select | Op::Copy | Op::Ret | Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) => {
            let is_undef = |&operand: &Value| body.as_const(operand) == Some(&Const::Undef);
            body.operands(inst).iter().any(is_undef)
        }
        Op::Alloca { .. } => shows_address(Value::Inst(inst)),
        Op::Branch | Op::Switch => {
            matches!(body.as_const(body.operands(inst)[0]), Some(Const::Undef | Const::Poison))
        }
        _ => live
            .call(inst)
            .and_then(|call| call.result.as_ref())
            .is_some_and(|result| result.varies),
    };
    let mut copies =
        (0..).zip(&body.header.params).filter(|(_, attrs)| attrs.flags.contains(ValueFlags::BYVAL));
    copies.any(|(index, _)| shows_address(Value::Param(index))) || live.insts().any(chooses)
}

/// The values that `values` may be, or with `through_offsets` be based on.
pub fn sources(
    stages: Stages<'_>,
    values: impl Iterator<Item = Value>,
    through_offsets: bool,
) -> Vec<Value> {
    let live @ LiveBody { prepared, body, .. } = stages.live;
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
        let operands = body.operands(inst);
        let source = match body.insts[inst].op {
            // `nsz` lets even a `select` change the sign of a zero.
            _ if body.insts[inst].flags.contains(InstFlags::FAST_MATH) => None,
            Op::Phi => {
                pending.extend(live.incoming(inst).map(|(_, value)| value));
                continue;
            }
            Op::Select => {
                pending.extend(live.arms(inst).map(|(_, value)| value));
                continue;
            }
            Op::Copy => Some(operands[0]),
            // Null in one address space need not be null in another.
            Op::Cast(CastOp::AddrSpaceCast) if through_offsets => {
                Some(operands[0]).filter(|source| !matches!(source, Value::Const(_)))
            }
            Op::Load { .. } => stages.stored.value(prepared, inst),
            Op::Call(call) | Op::Invoke(call) => {
                let returned =
                    live.calls.facts(call).result.as_ref().and_then(|result| result.returned);
                returned.map(|index| operands[index as usize])
            }
            _ => Address::step(body, inst)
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
pub fn returned_param(stages: Stages<'_>, values: impl Iterator<Item = Value>) -> Option<u32> {
    // What callers infer from the argument holds of poison too, but not of `undef`.
    let is_defined = |&value: &Value| stages.live.body.as_const(value) != Some(&Const::Poison);
    let mut sources = sources(stages, values, false).into_iter().filter(is_defined);
    let (Some(Value::Param(index)), None) = (sources.next(), sources.next()) else {
        return None;
    };
    let header = &stages.live.body.header;
    let is_copy =
        header.params[index as usize].flags.intersects(ValueFlags::BYVAL | ValueFlags::UNKNOWN);
    (!is_copy && header.ty.params[index as usize] == header.ty.result).then_some(index)
}

/// Why a result is not `noalias`.
pub enum Sharing {
    /// It may be a parameter or a constant.
    Reachable,
    /// It may be what this instruction gives, which is no fresh allocation.
    NotFresh(InstId),
    /// It is allocated here, and used in one of these ways.
    Leaks(InstId, Usage),
}

/// A source of the result that is not a fresh allocation known to this function alone.
pub fn first_shared_result(
    stages: Stages<'_>,
    values: impl Iterator<Item = Value>,
) -> Option<Sharing> {
    let live @ LiveBody { prepared, body, .. } = stages.live;
    sources(stages, values, true).into_iter().find_map(|source| {
        let Value::Inst(inst) = source else {
            let is_nothing =
                matches!(body.as_const(source), Some(Const::Null | Const::Undef | Const::Poison))
                    && stages.origins.of(prepared, source).kinds.is_empty();
            return (!is_nothing).then_some(Sharing::Reachable);
        };
        let allocates =
            live.call(inst).is_some_and(|call| call.result.as_ref().is_none_or(|it| it.noalias));
        if !allocates && prepared.as_slot(source).is_none() {
            return Some(Sharing::NotFresh(inst));
        }
        let leaks = Usage::ESCAPES - Usage::NULLNESS_LEAKS;
        stages.uses.of(source).own.intersects(leaks).then_some(Sharing::Leaks(inst, leaks))
    })
}
