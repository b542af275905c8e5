//! Where a store, a copy or a callee puts a pointer, if that is a place from which it can be followed.

use attrium_domain::{Contents, Span, Usage};
use attrium_ir::{InstFlags, Op, ValueFlags};

use crate::ids::{Address, InstId, Value};
use crate::liveness::LiveBody;
use crate::prepare::prepared::Prepared;
use crate::prepare::targets::ResolvedCall;
use crate::symbols::intrinsics::Intrinsic;

/// The operand of a store or a copy goes into this part of a stack slot.
#[derive(Clone, Copy)]
pub struct SlotTarget {
    pub slot: InstId,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) enum Holder {
    Slot(InstId),
    /// The memory behind the parameter that has this bit of `Usage::BEHIND`.
    Param(Usage),
}

/// What `pointer` points into, and at which offset.
fn holder(prepared: &Prepared, pointer: Value) -> Option<(Holder, Option<i64>)> {
    let address = Address::of(&prepared.body, pointer);
    let is_callers = |index: u32| {
        let special = ValueFlags::BYVAL | ValueFlags::IN_PLACE | ValueFlags::UNKNOWN;
        !prepared.body.header.params[index as usize].flags.intersects(special)
    };
    let holder = match address.base {
        Value::Param(index) if is_callers(index) => {
            Holder::Param(*Usage::BEHIND_EACH.get(index as usize)?)
        }
        base => Holder::Slot(prepared.as_slot(base)?),
    };
    Some((holder, address.offset))
}

/// Where a store or a `memcpy` puts what may be a pointer.
#[inline]
pub(super) fn target(prepared: &Prepared, inst: InstId) -> Option<(Holder, Span)> {
    let body = &*prepared.body;
    let (data, operands) = (&body.insts[inst], body.operands(inst));
    let is_plain_copy =
        |it: &ResolvedCall| it.intrinsic == Some(Intrinsic::MemCopy) && !it.is_volatile;
    let (pointer, size) = match data.op {
        _ if data.flags.contains(InstFlags::VOLATILE) => return None,
        Op::Store { size, .. } if body.type_of(operands[0]).may_hold_pointer() => {
            (operands[1], size.map(i64::from))
        }
        Op::Call(call) if is_plain_copy(prepared.call(call)) => {
            (operands[0], body.literal_length(inst))
        }
        _ => return None,
    };
    let (holder, offset) = holder(prepared, pointer)?;
    Some((holder, Span { offset, size }))
}

/// One argument behind which a callee stores pointers.
pub(super) struct Filled {
    /// The callee's bit for it.
    pub bit: Usage,
    /// `None` if what is stored there cannot be followed.
    pub holder: Option<Holder>,
    /// The words of the holder that may be stored to, marked with `bit`.
    pub places: Contents,
}

pub(super) fn filled_by_callee(live: LiveBody<'_>, inst: InstId) -> impl Iterator<Item = Filled> {
    let stored = live.call(inst).and_then(|call| call.stored_behind.as_deref());
    let each = (0..).zip(Usage::BEHIND_EACH).filter_map(move |(index, bit): (usize, _)| {
        let stored = stored.filter(|it| it.places.at(Span::ANY).contains(bit))?;
        // A written `writeonly` hides that the callee loads them back.
        let (seen, done) = (live.arguments(inst)[index].usage, stored.params[index].settled());
        let found = holder(live.prepared, live.body.arguments(inst)[index])
            .filter(|_| seen.contents | done.contents == seen.contents);
        let inbounds = Address::of(live.body, live.body.arguments(inst)[index]).inbounds;
        let places = stored
            .places
            .map(|word| word & bit)
            .rebased_by_step(found.and_then(|it| it.1), inbounds);
        Some(Filled { bit, holder: found.map(|it| it.0), places })
    });
    each.take(if stored.is_some() { Usage::BEHIND_EACH.len() } else { 0 })
}

/// The words behind its own parameters to which a body may store pointers.
pub fn places_behind_params(live: LiveBody<'_>) -> Contents {
    let mut all = Contents::UNUSED;
    for inst in live.insts_where(|it| matches!(it.op, Op::Store { .. }) || it.op.call().is_some()) {
        if let Some((Holder::Param(own), span)) = target(live.prepared, inst) {
            all = all | Contents::within(span, own);
        }
        for Filled { holder, places, .. } in filled_by_callee(live, inst) {
            if let Some(Holder::Param(own)) = holder {
                all = all | places.map(|word| if word.is_empty() { word } else { own });
            }
        }
    }
    all
}
