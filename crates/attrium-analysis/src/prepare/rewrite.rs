//! Builds the body in which forwarded loads are copies and the phis that they need exist.

use std::sync::Arc;

use attrium_domain::Alignment;
use attrium_ir::{
    Block, BlockId, Cfg, Const, ConstId, Index, Inst, InstFlags, ListRange, Op, Type, ValueAttrs,
    ValueFlags, retyped,
};
use la_arena::{Arena, ArenaMap, IdxRange};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fields::FieldId;
use super::prepared::Prepared;
use crate::ids::{Address, Body, InstId, UseLists, Value};
use crate::poison::may_make_poison;

/// What a field holds at some point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Held {
    Value(Value),
    /// An index into `Forwarding::constants`.
    Constant(u32),
    /// An index into `Forwarding::phis`.
    Phi(u32),
    Unknown,
}

pub(super) struct NewPhi {
    pub block: BlockId,
    pub ty: Type,
    pub incoming: Vec<(BlockId, Held)>,
    pub field: FieldId,
}

#[derive(Default)]
pub(super) struct Forwarding {
    pub loads: Vec<(InstId, Held)>,
    pub phis: Vec<NewPhi>,
    pub constants: Vec<(Type, Const)>,
}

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
    attrs.flags.contains(ValueFlags::NONNULL) || may_make_poison(attrs)
}

/// Translates values of the old body into the new one.
struct Translation<'a> {
    forwarding: &'a Forwarding,
    inst_ids: Vec<InstId>,
    phi_ids: Vec<InstId>,
    /// What the users of each old instruction use instead.
    replacements: Vec<Value>,
    blocks: Arena<Block>,
    consts: Arena<(Type, Const)>,
    const_ids: FxHashMap<(Type, Const), ConstId>,
}

impl<'a> Translation<'a> {
    /// Numbers the instructions of the new body, in which `phis` start their blocks.
    fn new(old: &Body, forwarding: &'a Forwarding, phis: &[usize]) -> Self {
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
            block.insts = IdxRange::new(Index::at(start)..Index::at(next));
        }
        let reusable = old.consts.iter().filter(|(_, (_, constant))| match constant {
            Const::Int(int) => int.is_zero(),
            _ => matches!(constant, Const::Null | Const::Undef | Const::Poison),
        });
        Self {
            forwarding,
            replacements: inst_ids.iter().copied().map(Value::Inst).collect(),
            inst_ids,
            phi_ids,
            blocks,
            consts: old.consts.clone(),
            const_ids: reusable.map(|(id, constant)| (constant.clone(), id)).collect(),
        }
    }

    /// Points the users of each forwarded load at its value. Gives that value for each old instruction.
    fn forward_loads(&mut self, old: &Body) -> ArenaMap<InstId, Value> {
        let mut copies = ArenaMap::with_capacity(old.insts.len());
        // Loads come in dominator order, so a stored value that is itself a load is settled by now.
        for &(load, held) in &self.forwarding.loads {
            let value = self.held(held);
            copies.insert(load, value);
            if !old.written_attrs(Value::Inst(load)).is_some_and(says_more_than_the_value) {
                self.replacements[load.index()] = value;
            }
        }
        copies
    }

    /// [`Prepared::forwarded_reads`] of the new body.
    fn forwarded_reads(&self, prepared: &Prepared) -> Box<[(InstId, InstId)]> {
        let old = &*prepared.body;
        let mut readers: ArenaMap<_, _> = prepared.forwarded_reads.iter().copied().collect();
        for &(load, _) in &self.forwarding.loads {
            let mut pointer = old.operands(load)[0];
            while let Value::Inst(address) = pointer
                && readers.insert(address, load).is_none()
                && let Some(step) = Address::step(old, address)
            {
                pointer = step.base;
            }
        }
        let moved = |inst: InstId| self.inst_ids[inst.index()];
        readers.iter().map(|(address, &load)| (moved(address), moved(load))).collect()
    }

    /// A phi has an entry for every edge, so one that never runs brings poison.
    fn incoming(&mut self, phi: &NewPhi, cfg: &Cfg) -> SmallVec<[(BlockId, Value); 4]> {
        let mut incoming: SmallVec<_> =
            phi.incoming.iter().map(|&(from, held)| (from, self.held(held))).collect();
        let unreachable =
            cfg.predecessors(phi.block).iter().filter(|&&from| !cfg.is_reachable(from));
        incoming.extend(
            unreachable.map(|&from| (from, self.constant((phi.ty.clone(), Const::Poison)))),
        );
        incoming
    }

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
    let mut translation = Translation::new(old, forwarding, &phis);
    let copies = translation.forward_loads(old);
    let reads = translation.forwarded_reads(prepared);

    let edges: usize =
        phis.iter().map(|&phi| prepared.cfg.predecessors(forwarding.phis[phi].block).len()).sum();
    let mut operands = Vec::with_capacity(old.operands.len() + edges);
    operands.extend(old.operands.iter().map(|&value| translation.value(value)));
    let mut targets = Vec::with_capacity(old.targets.len() + edges);
    targets.extend_from_slice(&old.targets);
    let mut insts = Arena::with_capacity(old.insts.len() + phis.len());
    let mut upcoming = phis.iter().map(|&phi| &forwarding.phis[phi]).peekable();
    for (id, inst) in old.insts.iter() {
        while let Some(phi) = upcoming.next_if(|phi| phi.block == inst.block) {
            let incoming = translation.incoming(phi, &prepared.cfg);
            insts.alloc(Inst {
                op: Op::Phi,
                flags: InstFlags::empty(),
                align: Alignment::ONE,
                ty: phi.ty.clone(),
                block: phi.block,
                operands: ListRange::push(&mut operands, incoming.iter().map(|&(_, value)| value)),
                targets: ListRange::push(&mut targets, incoming.iter().map(|&(from, _)| from)),
            });
        }
        let mut inst = inst.clone();
        // The promise is tied to the loaded pointer, and does not pass to the stored one that takes its place.
        if inst.flags.contains(InstFlags::INVARIANT_GROUP)
            && let Some((pointer, _)) = inst.op.access()
            && let Address { base: Value::Inst(base), offset: Some(0), .. } =
                Address::of(old, old.operands(id)[pointer])
            && copies.contains_idx(base)
        {
            inst.flags.remove(InstFlags::INVARIANT_GROUP);
        }
        if let Some(&value) = copies.get(id) {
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
    let rest = attrium_ir::Body {
        header: Arc::clone(&old.header),
        result_attrs: old
            .result_attrs
            .iter()
            .map(|(inst, attrs)| (retyped(moved(retyped(*inst))), attrs.clone()))
            .collect(),
        blocks: translation.blocks,
        insts,
        consts: translation.consts,
        calls: old.calls.clone(),
        geps: old.geps.clone(),
        operands: Vec::new(),
        targets,
        argument_attrs: old.argument_attrs.clone(),
        personality: old.personality,
    };
    prepared.sites.all.iter_mut().for_each(|site| site.first = moved(site.first));
    prepared.inserted = inserted.into();
    prepared.forwarded_reads = reads;
    prepared.uses = UseLists::with_operands(&rest, &operands);
    prepared.body = Arc::new(Body::new(Arc::new(rest), operands.into()));
}
