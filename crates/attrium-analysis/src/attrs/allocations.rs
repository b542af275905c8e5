//! Whether a result is new memory with no pointers in it, as gcc's `malloc` attribute promises. `noalias` says
//! nothing of the contents, and holds of `realloc` too.

use attrium_domain::Usage;
use attrium_ir::{CastOp, Const, Op, SymbolId, Type, ValueFlags};
use rustc_hash::FxHashSet;

use super::results::{returned_values, sources};
use super::stages::Deduction;
use crate::ids::{InstId, Value};
use crate::liveness::LiveBody;
use crate::prepare::prepared::Prepared;
use crate::prepare::targets::Target;
use crate::symbols::intrinsics::Intrinsic;

/// Library functions whose result holds nothing, zeros or text. The mangled ones are `operator new`.
const ALLOCATORS: &str = "malloc calloc aligned_alloc memalign valloc pvalloc strdup __strdup strndup __strndup \
                          wcsdup _Znwm _Znam _Znwj _Znaj";
/// Library functions that write only text or one byte through their first argument.
const FILLERS: &str = "memset bzero explicit_bzero strcpy stpcpy strncpy strcat strncat sprintf snprintf \
                       vsprintf vsnprintf";

/// What it takes for a result to hold no pointers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Allocation {
    /// The memory comes from these definitions, of whose results the same must be true.
    pub callees: Vec<SymbolId>,
    /// Or from a function that is known to allocate.
    pub has_allocator: bool,
    /// These integer parameters are stored in it, and must not stand for addresses.
    pub stored_params: Vec<u32>,
}

impl Deduction {
    /// `None` unless the result is null or new memory, into which the body writes only numbers and text.
    pub fn allocation<'a>(
        &self,
        prepared: &Prepared,
        name_of: impl Fn(SymbolId) -> &'a str,
    ) -> Option<Allocation> {
        let stages = self.stages(prepared);
        let live @ LiveBody { body, .. } = stages.live;
        let is_among = |target: &Target, names: &str| {
            !target.function.is_definition
                && names.split(' ').any(|it| it == name_of(target.symbol))
        };
        let (mut allocation, mut pending) = (Allocation::default(), Vec::new());
        let returned = returned_values(live)?.into_iter().map(|(value, _)| value);
        for source in sources(stages, returned, true) {
            let Value::Inst(inst) = source else {
                matches!(body.as_const(source), Some(Const::Null | Const::Undef)).then_some(())?;
                continue;
            };
            let target = sole_target(prepared, inst)?;
            match target.definition {
                Some(callee) => allocation.callees.push(callee),
                None if is_among(target, ALLOCATORS) || is_declared_allocator(target) => {
                    allocation.has_allocator = true;
                }
                None => return None,
            }
            pending.push(source);
        }

        let mut seen = FxHashSet::default();
        while let Some(pointer) = pending.pop() {
            for found in live.uses(pointer).filter(|it| seen.insert((it.user, it.operand))) {
                let (user, operands) = (found.user, body.operands(found.user));
                match (body.insts[user].op, found.operand) {
                    (Op::Load { .. } | Op::ICmp(_) | Op::Ret, _) => {}
                    (
                        Op::Gep(_) | Op::Phi | Op::Select | Op::Copy | Op::Cast(CastOp::BitCast),
                        _,
                    ) => {
                        pending.push(Value::Inst(user));
                    }
                    (Op::Store { .. }, 0) if is_only_written(live, operands[1]) => {}
                    (Op::Store { .. }, 1) => {
                        allocation.stored_params.extend(number_sources(live, operands[0])?);
                    }
                    (Op::Call(_) | Op::Invoke(_), index) => {
                        let usage = live.arguments(user).get(index as usize)?.usage.own;
                        let target = sole_target(prepared, user);
                        let fills = prepared.intrinsic(user) == Some(Intrinsic::MemSet)
                            || target.is_some_and(|it| is_among(it, FILLERS));
                        let only_reads = !usage.intersects(Usage::WRITE | Usage::WRITABLE_COPY);
                        let frees = target.is_some_and(|it| is_among(it, "free"));
                        (only_reads || frees || fills && index == 0).then_some(())?;
                        pending
                            .extend(usage.intersects(Usage::RETURNED).then_some(Value::Inst(user)));
                    }
                    _ => return None,
                }
            }
        }
        (!prepared.has_hidden_edges).then_some(allocation)
    }
}

fn sole_target(prepared: &Prepared, inst: InstId) -> Option<&Target> {
    prepared.call(prepared.body.insts[inst].op.call()?).sole_target()
}

/// Its author gave it the attribute. C libraries also put that on `fopen` and `realloc`, whose results do hold
/// pointers, and which both take one.
fn is_declared_allocator(target: &Target) -> bool {
    let header = &target.function.header;
    !target.function.is_known
        && header.result.flags.contains(ValueFlags::NOALIAS)
        && !header.ty.params.is_empty()
        && !header.ty.params.iter().any(Type::may_hold_pointer)
}

/// Whether it is a stack slot from which no copy comes back unseen, as all of its loads were forwarded.
fn is_only_written(live: LiveBody<'_>, slot: Value) -> bool {
    live.prepared.as_slot(slot).is_some()
        && live.uses(slot).all(|it| {
            matches!((live.body.insts[it.user].op, it.operand), (Op::Store { .. }, 1))
                || live.prepared.is_lifetime_marker(it.user)
        })
}

/// The parameters from which a number is computed. `None` if it may be a pointer, or a part of one: gcc follows
/// addresses through integers, and a loop can copy one byte by byte.
fn number_sources(live: LiveBody<'_>, value: Value) -> Option<Vec<u32>> {
    let body = live.body;
    let (mut pending, mut seen, mut params) = (vec![value], FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop() {
        match (value, body.type_of(value)) {
            _ if !seen.insert(value) => {}
            (_, Type::Float(_) | Type::Int(1)) => {}
            (Value::Const(_), _) => {
                let constant = body.as_const(value)?;
                matches!(constant, Const::Int(_) | Const::Null | Const::Zero).then_some(())?;
            }
            (Value::Param(index), Type::Int(_)) => params.push(index),
            (_, Type::Int(_)) => match body.definition(value)? {
                (Op::Binary(_) | Op::Cast(_) | Op::Phi | Op::Select | Op::Copy, operands) => {
                    pending.extend(operands);
                }
                _ => return None,
            },
            _ => return None,
        }
    }
    Some(params)
}
