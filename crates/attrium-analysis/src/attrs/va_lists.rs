//! Follows a `va_list` to the arguments that are taken from it.
//!
//! On every target a list holds offsets and pointers to *areas*, and the areas hold the arguments. Front ends spell
//! `va_arg` out as loads from both, or pass an area for the list. So the arguments lie a level deeper than the walk
//! over uses looks.

use attrium_domain::{Span, Usage};
use attrium_ir::{CastOp, Const, InstFlags, Op, TailKind, Type};
use smallvec::{SmallVec, smallvec};

use super::stages::Stages;
use crate::calls::listed_usage;
use crate::ids::{Address, InstId, Use, Value};
use crate::liveness::LiveBody;
use crate::pointers::{UseKind, usage_as_integer};
use crate::symbols::intrinsics::{Intrinsic, ListOperation};
use crate::variadic::{BY_ANY_FORMAT, Variadic};

/// How many pointers to lists, and to areas, are followed.
const MAX_POINTERS: usize = 256;

/// How an instruction gets at the arguments.
#[derive(Clone, Copy)]
pub enum Taking {
    /// Its result is one, as a pointer.
    Pointer,
    Integer,
    /// It passes the list to a callee, which uses them as given.
    Callee(Usage),
    /// It passes the list on, with the function's own format.
    Printed,
    /// It does something else with an area.
    Other,
}

/// All that takes arguments from one function's list, each with what is then done to them.
#[derive(Default)]
pub struct Takings {
    pub all: Vec<(InstId, Taking, Usage)>,
    opens_list: bool,
}

fn operation(live: LiveBody<'_>, inst: InstId) -> Option<ListOperation> {
    let call =
        live.body.insts[inst].op.call().filter(|&call| live.body.calls[call].bundles.is_empty())?;
    live.prepared.call(call).sole_target()?.function.list_operation
}

/// `None` unless the function is variadic or has a `va_list` parameter, and all of that is followed.
pub fn variadic_facts(stages: Stages<'_>) -> Option<Variadic> {
    let (list, takings) = takings(stages)?;
    let usage: Usage = takings.all.iter().map(|it| it.2).collect();
    let mut usage = usage.with_copies(stages.effects.unknown_accesses).with_results();
    if usage.contains(Usage::FREE) {
        usage |= Usage::WRITE;
    }
    let is_printed = takings.all.iter().any(|it| matches!(it.1, Taking::Printed));
    Some(Variadic { list, usage, is_printed, opens_list: takings.opens_list })
}

/// With the `va_list` parameter, if they are not from the function's own `...`.
pub fn takings(stages: Stages<'_>) -> Option<(Option<u32>, Takings)> {
    let live @ LiveBody { prepared, body, .. } = stages.live;
    let count = body.header.params.len() as u32;
    if prepared.has_unknown_insts || prepared.is_coroutine {
        return None;
    }
    if !body.header.ty.variadic {
        // By convention it comes last, after any format.
        let last =
            count.checked_sub(1).filter(|&it| body.type_of(Value::Param(it)).is_pointer())?;
        let is_read =
            stages.uses.of(Value::Param(last)).own & (Usage::ESCAPES | Usage::READ) == Usage::READ;
        let walk = is_read.then(|| Walk::new(stages, smallvec![Value::Param(last)], last))?;
        return Some((Some(last), walk.run(true)?));
    }
    let mut lists = SmallVec::new();
    for inst in live.insts() {
        // A thunk forwards the arguments unseen, and assembly may find them in their registers.
        if let Some(call) = body.insts[inst].op.call()
            && (body.calls[call].tail == TailKind::MustTail
                || body
                    .operands(inst)
                    .last()
                    .and_then(|&it| body.as_const(it))
                    .is_some_and(|it| matches!(it, Const::InlineAsm { .. })))
        {
            return None;
        }
        // Under a bundle or an unknown attribute, `va_start` is not recognised but still starts a list.
        if let Some(call) = body.insts[inst].op.call()
            && operation(live, inst).is_none()
            && body.arguments(inst).iter().any(|&it| body.type_of(it).is_pointer())
            && prepared
                .call(call)
                .targets
                .iter()
                .any(|it| it.function.is_unlisted_intrinsic || it.function.list_operation.is_some())
        {
            return None;
        }
        if operation(live, inst) == Some(ListOperation::Start) {
            let slot =
                Value::Inst(prepared.as_slot(Address::of(body, body.operands(inst)[0]).base)?);
            lists.extend((!lists.contains(&slot)).then_some(slot));
        }
    }
    Some((None, Walk::new(stages, lists, count).run(false)?))
}

struct Walk<'a> {
    stages: Stages<'a>,
    lists: SmallVec<[Value; 8]>,
    areas: SmallVec<[Value; 8]>,
    /// The place of the list among the function's parameters.
    place: u32,
    /// Something shows that it is a `va_list`.
    is_list: bool,
    /// Something other than printing by the function's own format may move on in the list.
    may_skip: bool,
    takings: Takings,
}

fn add(pointers: &mut SmallVec<[Value; 8]>, pointer: Value) -> Option<()> {
    pointers.extend((!pointers.contains(&pointer)).then_some(pointer));
    (pointers.len() <= MAX_POINTERS).then_some(())
}

impl<'a> Walk<'a> {
    fn new(stages: Stages<'a>, lists: SmallVec<[Value; 8]>, place: u32) -> Self {
        let (areas, is_list, may_skip, takings) = Default::default();
        Self { stages, lists, areas, place, is_list, may_skip, takings }
    }

    /// A parameter `needs_evidence`, so that little time goes into those that are no lists.
    fn run(mut self, needs_evidence: bool) -> Option<Takings> {
        let (live, mut next) = (self.stages.live, 0);
        while let Some(&list) = self.lists.get(next) {
            next += 1;
            live.uses(list).try_for_each(|used| self.use_of_list(used))?;
        }
        if needs_evidence && !self.is_list {
            return None;
        }
        next = 0;
        while let Some(&area) = self.areas.get(next) {
            next += 1;
            live.uses(area).try_for_each(|used| self.use_of_area(used))?;
        }
        // Callers pair conversions with arguments by position, which is right only from the start of the list.
        for (_, taking, usage) in &mut self.takings.all {
            if self.may_skip && matches!(taking, Taking::Printed) {
                (*taking, *usage) = (Taking::Callee(BY_ANY_FORMAT), BY_ANY_FORMAT);
            }
        }
        Some(self.takings)
    }

    fn use_of_list(&mut self, used @ Use { user, operand }: Use) -> Option<()> {
        let live @ LiveBody { prepared, body, .. } = self.stages.live;
        let (data, operands) = (&body.insts[user], body.operands(user));
        let is_copy = operation(live, user) == Some(ListOperation::Copy)
            || prepared.intrinsic(user) == Some(Intrinsic::MemCopy)
                && !prepared.is_volatile_intrinsic(user);
        match data.op {
            _ if data.flags.contains(InstFlags::VOLATILE) => return None,
            Op::Load { .. } if data.ty.is_pointer() => {
                self.takings.opens_list = true;
                add(&mut self.areas, Value::Inst(user))?
            }
            // An offset. Where a pointer is as narrow, the list is nothing but one.
            Op::Load { .. }
                if data.ty == Type::Int(32)
                    && self.is_past_narrow_list(operands[0])
                    && self.stays_an_offset(user, operands[0], &mut { MAX_POINTERS }) =>
            {
                self.takings.opens_list = true
            }
            Op::Store { .. } if operand == 1 => {
                self.may_skip = true;
                let stored = body.definition(Address::of(body, operands[0]).base);
                self.is_list |=
                    matches!(stored, Some((Op::Load { .. }, from)) if from[0] == operands[1])
            }
            Op::VaArg => {
                (self.is_list, self.may_skip, self.takings.opens_list) = (true, true, true);
                // It names the type that the argument was passed as, unless that is an integer of its width.
                let bits = data.ty.int_bits().zip(prepared.address_bits);
                let is_narrow = bits.is_some_and(|(own, pointer)| own < pointer);
                if !is_narrow && !matches!(data.ty, Type::Float(_)) {
                    self.take(user)?
                }
            }
            _ if is_copy && operand == 1 => {
                let slot = prepared.as_slot(Address::of(body, operands[0]).base)?;
                self.takings.opens_list = true;
                add(&mut self.lists, Value::Inst(slot))?
            }
            _ if is_copy
                || operation(live, user).is_some()
                || prepared.is_lifetime_marker(user) => {}
            _ if let Some(step) = Address::step(body, user) => {
                self.may_skip |= step.offset != Some(0);
                add(&mut self.lists, Value::Inst(user))?
            }
            _ => self.hand_on(used, true)?,
        }
        Some(())
    }

    /// Whether a number from the list is only tested, used as an index, or put back in its `field`. It may be half of
    /// an area's address, from which a copy of the list could be built.
    fn stays_an_offset(&self, number: InstId, field: Value, steps: &mut usize) -> bool {
        let live @ LiveBody { prepared, body, .. } = self.stages.live;
        let place =
            |pointer| Some(Address::of(body, pointer)).and_then(|it| Some((it.base, it.offset?)));
        let Some(left) = steps.checked_sub(1) else { return false };
        *steps = left;
        live.uses(Value::Inst(number)).all(|Use { user, .. }| {
            match (body.insts[user].op, body.operands(user)) {
                (Op::ICmp(_) | Op::Gep(_), _) => true,
                (Op::Store { .. }, &[_, to]) => {
                    to == field
                        || place(to).is_some_and(|it| Some(it) == place(field))
                        || prepared.is_unread_slot(to)
                }
                (Op::Binary(_) | Op::Copy | Op::Cast(CastOp::ZExt | CastOp::SExt), _) => {
                    self.stays_an_offset(user, field, steps)
                }
                _ => false,
            }
        })
    }

    /// Whether a 32-bit load from `pointer` is no load of a whole pointer.
    fn is_past_narrow_list(&self, pointer: Value) -> bool {
        let LiveBody { prepared, body, .. } = self.stages.live;
        let base = Address::of(body, pointer).base;
        let loads_wide_pointer = |&list: &Value| {
            prepared.uses.of(list).iter().any(|it| {
                let data = &body.insts[it.user];
                data.ty.is_pointer() && matches!(data.op, Op::Load { size: Some(8..), .. })
            })
        };
        let fields =
            prepared.uses.of(base).iter().take(MAX_POINTERS).map(|it| Value::Inst(it.user));
        prepared.address_bits.is_some_and(|bits| bits > 32)
            || fields.clone().any(|it| loads_wide_pointer(&it))
    }

    fn use_of_area(&mut self, used @ Use { user, operand }: Use) -> Option<()> {
        let live @ LiveBody { body, .. } = self.stages.live;
        let (data, operands) = (&body.insts[user], body.operands(user));
        let (usage, kind) = self.stages.uses.by(live, used);
        match (data.op, kind) {
            (_, UseKind::Derived { offset, .. }) if data.ty.is_pointer() => {
                self.may_skip |= offset != Some(0);
                add(&mut self.areas, Value::Inst(user))?
            }
            (Op::Store { .. }, _) if operand == 0 && self.lists.contains(&operands[1]) => {}
            (Op::Load { .. }, UseKind::Read { .. }) => self.take(user)?,
            _ if self.hand_on(used, false).is_some() => {}
            // The caller can load any argument from an area that it gets back.
            _ if usage.own.intersects(Usage::PROVENANCE_RETURNED) => {
                self.takings.all.push((user, Taking::Other, Usage::ESCAPES))
            }
            _ => self.takings.all.push((
                user,
                Taking::Other,
                usage.contents.at(Span::ANY).displaced(),
            )),
        }
        Some(())
    }

    /// A union may be passed as the pointer in it, and then a load of any type can see some bits of that.
    fn take(&mut self, inst: InstId) -> Option<()> {
        let taking = match self.stages.live.body.insts[inst].ty {
            Type::Ptr(_) => (inst, Taking::Pointer, self.stages.uses.of(Value::Inst(inst)).own),
            Type::Float(_) => (inst, Taking::Other, Usage::ESCAPES),
            Type::Int(_) => (inst, Taking::Integer, usage_as_integer(self.stages.live, inst)),
            _ => return None,
        };
        self.takings.all.push(taking);
        Some(())
    }

    /// `None` unless the use passes a list, or an area in its place, to a callee that takes it for one.
    fn hand_on(&mut self, Use { user, operand }: Use, is_list: bool) -> Option<()> {
        let live @ LiveBody { prepared, body, .. } = self.stages.live;
        let facts = live.call(user).filter(|it| it.has_targets_result)?;
        let mut variadic =
            facts.variadic.filter(|it| it.list == Some(operand) && (is_list || !it.opens_list))?;
        let own_format = self.place.checked_sub(1).map(Value::Param);
        if variadic.is_printed && Some(body.operands(user)[operand as usize - 1]) == own_format {
            self.takings.all.push((user, Taking::Printed, Usage::empty()));
            variadic.is_printed = false;
        } else {
            self.may_skip = true;
        }
        let in_callee = listed_usage(prepared, user, variadic);
        let result = match body.insts[user].ty {
            _ if prepared.uses.of(Value::Inst(user)).is_empty() => Usage::empty(),
            Type::Ptr(_) => self.stages.uses.of(Value::Inst(user)).own.displaced(),
            _ => Usage::ESCAPES,
        };
        self.takings.all.push((user, Taking::Callee(in_callee), in_callee.through_call(result)));
        (self.is_list, self.takings.opens_list) =
            (true, self.takings.opens_list || variadic.opens_list);
        Some(())
    }
}
