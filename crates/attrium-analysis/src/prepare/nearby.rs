//! The value that a load repeats, found by a short walk back along the only way to it. It needs no alias analysis, so
//! the cheap deductions can afford it.

use attrium_ir::{Atomicity, Const, Gep, Index, InstFlags, Op};

use super::prepared::Prepared;
use crate::ids::{Address, InstId, Value};

/// How many instructions one question looks at.
const MAX_STEPS: u32 = 160;

/// What a plain load or store just before `load` had at its address, if all that runs between them plainly writes
/// elsewhere. `is_quiet` says whether a call writes nothing.
pub fn repeated_value(
    prepared: &Prepared,
    load: InstId,
    is_quiet: &dyn Fn(InstId) -> bool,
) -> Option<Value> {
    Walk { prepared, is_quiet, steps: MAX_STEPS }
        .repeated(load)
        .filter(|_| !prepared.has_hidden_edges)
}

struct Walk<'a> {
    prepared: &'a Prepared,
    is_quiet: &'a dyn Fn(InstId) -> bool,
    steps: u32,
}

impl Walk<'_> {
    fn is_plain(&self, inst: InstId) -> bool {
        let data = &self.prepared.body.insts[inst];
        data.op.atomicity() == Atomicity::NotAtomic && !data.flags.contains(InstFlags::VOLATILE)
    }

    fn repeated(&mut self, load: InstId) -> Option<Value> {
        let (prepared, body) = (self.prepared, &*self.prepared.body);
        let (wanted, ty) = (body.operands(load)[0], &body.insts[load].ty);
        let mut inst = Some(load).filter(|&it| self.is_plain(it))?;
        loop {
            self.steps = self.steps.checked_sub(1)?;
            let block = body.insts[inst].block;
            inst = match prepared.cfg.predecessors(block) {
                _ if inst != body.block_insts(block).start() => InstId::at(inst.index() - 1),
                &[only] => body.terminator(only),
                _ => return None,
            };
            match (body.insts[inst].op, body.operands(inst)) {
                (Op::Load { .. }, &[pointer]) if self.is_plain(inst) => {
                    // Metadata could make poison of the earlier one alone.
                    let is_bare = body.written_attrs(Value::Inst(inst)).is_none();
                    if is_bare && body.insts[inst].ty == *ty && self.are_same(wanted, pointer) {
                        return Some(Value::Inst(inst));
                    }
                }
                (Op::Store { size: Some(written), .. }, &[value, pointer])
                    if self.is_plain(inst) =>
                {
                    if self.are_same(wanted, pointer) {
                        return Some(value).filter(|&it| body.type_of(it) == ty);
                    }
                    let (at, from) = (Address::of(body, pointer), Address::of(body, wanted));
                    let size = body.insts[load].op.access()?.1?;
                    let is_elsewhere = match prepared.as_slot(at.base) {
                        _ if at.base == from.base => {
                            are_apart((from.offset, size), (at.offset, written))
                        }
                        Some(_) => {
                            prepared.as_slot(from.base).is_some()
                                || prepared.is_unread_slot(pointer)
                        }
                        None => false,
                    };
                    is_elsewhere.then_some(())?
                }
                (Op::Call(_), _) => (self.is_quiet)(inst).then_some(())?,
                (Op::Jump | Op::Branch | Op::Switch, _) => {}
                (op, _) => op.only_computes().then_some(())?,
            }
        }
    }

    /// Whether `later` is computed as `earlier` was. No merge lies between their uses, so a value that both mention
    /// has not been computed again.
    fn are_same(&mut self, later: Value, earlier: Value) -> bool {
        let body = &*self.prepared.body;
        let (Value::Inst(ours), Value::Inst(theirs)) = (later, earlier) else {
            return match body.as_const(later) {
                Some(it @ (Const::Address { .. } | Const::Int(_))) => {
                    body.as_const(earlier) == Some(it)
                }
                constant => constant.is_none() && later == earlier,
            };
        };
        let (first, second) = (&body.insts[ours], &body.insts[theirs]);
        self.steps = self.steps.saturating_sub(1);
        match (first.op, second.op) {
            _ if ours == theirs => true,
            _ if self.steps == 0 || first.ty != second.ty => false,
            (Op::Load { .. }, Op::Load { .. }) => {
                self.are_same(body.operands(ours)[0], body.operands(theirs)[0])
                    && self.repeated(ours).is_some_and(|it| self.are_same(it, earlier))
            }
            (Op::Gep(a), Op::Gep(b))
                if body.geps[a] != body.geps[b] || body.geps[a] == Gep::Opaque =>
            {
                false
            }
            (Op::Cast(a), Op::Cast(b)) if a != b => false,
            (Op::Gep(_), Op::Gep(_)) | (Op::Cast(_), Op::Cast(_)) => {
                let (ours, theirs) = (body.operands(ours), body.operands(theirs));
                ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(|(&a, &b)| self.are_same(a, b))
            }
            _ => false,
        }
    }
}

/// For two spans of one object, each as an offset and a size.
pub(super) fn are_apart(first: (Option<i64>, u32), second: (Option<i64>, u32)) -> bool {
    let ends_before = |(start, size): (Option<i64>, u32), (other, _): (Option<i64>, u32)| {
        start.zip(other).is_some_and(|(start, other)| start.saturating_add(size.into()) <= other)
    };
    ends_before(first, second) || ends_before(second, first)
}
