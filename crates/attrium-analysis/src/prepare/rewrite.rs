//! Builds the body in which forwarded loads are copies and the phis that they need exist.

use std::sync::Arc;

use attrium_ir::{
    Body, Const, ConstId, Index, Inst, InstFlags, InstId, ListRange, Op, Type, UseLists, Value,
    ValueAttrs, ValueFlags,
};
use la_arena::{Arena, IdxRange};
use rustc_hash::FxHashMap;

use super::Prepared;
use super::promote::{Forwarding, Held};

/// The phis that some forwarded load depends on, in the order of their blocks.
fn needed_phis(forwarding: &Forwarding) -> Vec<usize> {
    let mut is_needed = vec![false; forwarding.phis.len()];
    let mut pending: Vec<_> = forwarding.loads.iter().map(|&(_, held)| held).collect();
    while let Some(held) = pending.pop() {
        if let Held::Phi(phi) = held
            && !std::mem::replace(&mut is_needed[phi as usize], true)
        {
            pending.extend(forwarding.phis[phi as usize].incoming.iter().map(|&(_, held)| held));
        }
    }
    let mut needed: Vec<_> = (0..is_needed.len()).filter(|&phi| is_needed[phi]).collect();
    needed.sort_by_key(|&phi| forwarding.phis[phi].block);
    needed
}

/// Whether a load's users must keep using it: its metadata may make it poison where the stored value is
/// not, or promises `!nonnull`, which would otherwise be lost.
fn says_more_than_the_value(attrs: &ValueAttrs) -> bool {
    let may_poison = attrs.range.is_some() || attrs.flags.contains(ValueFlags::MAY_POISON);
    attrs.flags.contains(ValueFlags::NONNULL)
        || (may_poison && !attrs.flags.contains(ValueFlags::NOUNDEF))
}

/// Translates values of the old body into the new one.
struct Translation<'a> {
    forwarding: &'a Forwarding,
    inst_ids: Vec<InstId>,
    phi_ids: Vec<InstId>,
    /// What the users of each old instruction use instead.
    replacements: Vec<Value>,
    consts: Arena<(Type, Const)>,
    const_ids: FxHashMap<(Type, Const), ConstId>,
}

impl Translation<'_> {
    fn value(&self, value: Value) -> Value {
        match value {
            Value::Inst(inst) => self.replacements[inst.index()],
            _ => value,
        }
    }

    fn constant(&mut self, constant: (Type, Const)) -> Value {
        let id =
            self.const_ids.entry(constant).or_insert_with_key(|key| self.consts.alloc(key.clone()));
        Value::Const(*id)
    }

    fn held(&mut self, held: Held) -> Value {
        match held {
            Held::Value(value) => self.value(value),
            Held::Phi(phi) => Value::Inst(self.phi_ids[phi as usize]),
            Held::Constant(index) => {
                self.constant(self.forwarding.constants[index as usize].clone())
            }
            Held::Unknown => unreachable!("loads of unknown values are not forwarded"),
        }
    }
}

pub(super) fn apply(prepared: &mut Prepared, forwarding: &Forwarding) {
    let old = &*prepared.body;
    let phis = needed_phis(forwarding);
    let mut phi_ids = vec![InstId::at(0); forwarding.phis.len()];
    let mut inst_ids = Vec::with_capacity(old.insts.len());
    let mut blocks = old.blocks.clone();
    let mut upcoming = phis.iter().copied().peekable();
    let mut next = 0;
    for (id, block) in blocks.iter_mut() {
        let start = next;
        while let Some(phi) = upcoming.next_if(|&phi| forwarding.phis[phi].block == id) {
            phi_ids[phi] = InstId::at(next);
            next += 1;
        }
        inst_ids.extend((next..next + block.insts.len()).map(InstId::at));
        next += block.insts.len();
        block.insts = IdxRange::new(InstId::at(start)..InstId::at(next));
    }

    let reusable = old.consts.iter().filter(|(_, (_, constant))| match constant {
        Const::Int(int) => int.is_zero(),
        _ => matches!(constant, Const::Null | Const::Undef | Const::Poison),
    });
    let mut translation = Translation {
        forwarding,
        replacements: inst_ids.iter().copied().map(Value::Inst).collect(),
        inst_ids,
        phi_ids,
        consts: old.consts.clone(),
        const_ids: reusable.map(|(id, constant)| (constant.clone(), id)).collect(),
    };
    // Loads come in dominator order, so a stored value that is itself a load is settled by now.
    let mut copies = vec![None; old.insts.len()];
    for &(load, held) in &forwarding.loads {
        let value = translation.held(held);
        copies[load.index()] = Some(value);
        if !old.written_attrs(Value::Inst(load)).is_some_and(says_more_than_the_value) {
            translation.replacements[load.index()] = value;
        }
    }

    let mut operands: Vec<_> = old.operands.iter().map(|&value| translation.value(value)).collect();
    let mut targets = old.targets.clone();
    let mut insts = Arena::with_capacity(next);
    let mut upcoming = phis.iter().map(|&phi| &forwarding.phis[phi]).peekable();
    for (id, inst) in old.insts.iter() {
        while let Some(phi) = upcoming.next_if(|phi| phi.block == inst.block) {
            let unreachable = prepared.cfg.predecessors(phi.block).iter();
            let unreachable = unreachable.filter(|&&from| !prepared.cfg.is_reachable(from));
            let mut incoming: Vec<_> =
                phi.incoming.iter().map(|&(from, held)| (from, translation.held(held))).collect();
            incoming.extend(
                unreachable
                    .map(|&from| (from, translation.constant((phi.ty.clone(), Const::Poison)))),
            );
            insts.alloc(Inst {
                op: Op::Phi,
                flags: InstFlags::empty(),
                ty: phi.ty.clone(),
                block: phi.block,
                operands: ListRange::push(&mut operands, incoming.iter().map(|&(_, value)| value)),
                targets: ListRange::push(&mut targets, incoming.iter().map(|&(from, _)| from)),
            });
        }
        let mut inst = inst.clone();
        if let Some(value) = copies[id.index()] {
            operands[inst.operands.start as usize] = value;
            (inst.op, inst.flags) = (Op::Copy, InstFlags::empty());
        }
        insts.alloc(inst);
    }

    let inst_ids = &translation.inst_ids;
    let moved = |inst: InstId| inst_ids[inst.index()];
    let mut inserted: Vec<_> = prepared.inserted.iter().copied().map(moved).collect();
    inserted.extend(phis.iter().map(|&phi| translation.phi_ids[phi]));
    inserted.sort_unstable();
    let body = Body {
        header: Arc::clone(&old.header),
        result_attrs: old
            .result_attrs
            .iter()
            .map(|(inst, attrs)| (moved(*inst), attrs.clone()))
            .collect(),
        blocks,
        insts,
        consts: translation.consts,
        calls: old.calls.clone(),
        geps: old.geps.clone(),
        operands,
        targets,
        argument_attrs: old.argument_attrs.clone(),
        personality: old.personality,
    };
    prepared.sites.all.iter_mut().for_each(|site| site.first = moved(site.first));
    prepared.inserted = inserted.into();
    prepared.uses = UseLists::new(&body);
    prepared.body = Arc::new(body);
}
