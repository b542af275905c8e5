//! Finds the stores that each load from a stack slot may see, once the uses of the slot are known.

use attrium_domain::{Span, Usage};
use attrium_ir::{InstFlags, Op};

use super::stored::{MAX_STORES, StoredValues};
use super::uses::PointerUses;
use crate::ids::{Address, InstId, Value};
use crate::liveness::LiveBody;
use crate::symbols::intrinsics::Intrinsic;

fn may_overlap(first: Span, second: Span) -> bool {
    let ends_before = |a: Span, b: Span| Some(a.offset?.checked_add(a.size?)? <= b.offset?);
    ends_before(first, second) != Some(true) && ends_before(second, first) != Some(true)
}

impl StoredValues {
    pub fn new(live: LiveBody<'_>, uses: &PointerUses) -> Self {
        let mut found = Self::default();
        let insts = live.body.insts.iter().take_while(|_| live.prepared.has_slots);
        for (slot, data) in insts.filter(|(_, inst)| matches!(inst.op, Op::Alloca { .. })) {
            let own = uses.of(Value::Inst(slot)).own;
            let is_private = !own.contains(Usage::WRITABLE_COPY)
                && !data.flags.contains(InstFlags::SPECIAL_SLOT);
            if own.contains(Usage::READ) && is_private {
                found.match_loads_with_stores(live, uses, slot);
            }
        }
        found
    }

    /// Gives up at any write that is not a plain store in sight.
    fn match_loads_with_stores(
        &mut self,
        live: LiveBody<'_>,
        uses: &PointerUses,
        slot: InstId,
    ) -> Option<()> {
        let LiveBody { prepared, body, .. } = live;
        let (mut loads, mut stores) = (Vec::new(), Vec::new());
        let mut pending = vec![(slot, Some(0_i64))];
        while let Some((pointer, offset)) = pending.pop() {
            for used in live.uses(Value::Inst(pointer)) {
                match body.insts[used.user].op {
                    Op::Load { size, .. } => loads.push((used.user, Span::sized(offset, size))),
                    Op::Store { size, .. } if used.operand == 1 && stores.len() < MAX_STORES => {
                        stores.push((used.user, Span::sized(offset, size)));
                    }
                    _ if prepared.intrinsic(used.user) == Some(Intrinsic::LifetimeStart) => {
                        self.starts.entry(slot).or_default().push(used.user);
                    }
                    _ if prepared.is_lifetime_marker(used.user) => {}
                    _ => match Address::step(body, used.user) {
                        Some(step) => {
                            let moved = offset.zip(step.offset).map(|(a, b)| a + b);
                            pending.push((
                                used.user,
                                moved.filter(|moved| moved.unsigned_abs() < 1 << 15),
                            ));
                        }
                        None if uses.by(live, used).0.own.contains(Usage::WRITE) => return None,
                        None => {}
                    },
                }
            }
        }
        for (load, span) in loads {
            let seen = stores.iter().filter(|(_, stored)| may_overlap(span, *stored));
            // A variable index into an array of pointers is taken to hit whole elements only by
            // `origins`, for which a mixture of two pointers is no different from either.
            let is_whole = |&(store, stored): &(InstId, Span)| {
                let ty = body.type_of(body.operands(store)[0]);
                *ty == body.insts[load].ty
                    && (ty.is_pointer() || (stored == span && span.offset.is_some()))
            };
            if seen.clone().all(is_whole) {
                self.seen.insert(load, seen.map(|&(store, _)| store).collect());
            }
        }
        Some(())
    }
}
