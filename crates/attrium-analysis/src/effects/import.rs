//! Copies the needed code of a version into a draft, with chosen callees in place of their calls.

use attrium_ir::{Atomicity, BlockId, Const, ConstId, InstFlags, Op, TailKind, Type};
use la_arena::ArenaMap;

use super::draft::{CallParts, Draft, Node, NodeId, Operand};
use super::needed::Needed;
use super::spins::is_poll;
use super::steps::Path;
use super::version::Version;
use crate::ids::{InstId, Value};
use crate::poison::{is_never_undef_or_poison, was_relied_on};
use crate::symbols::intrinsics::Intrinsic;

/// A version, ready to be copied.
pub(super) struct Source<'a> {
    pub version: &'a Version,
    pub needed: &'a Needed,
}

/// The call that a callee is copied in place of.
struct CallSite {
    arguments: Vec<Operand>,
    path: Path,
    /// Where its returns go.
    next: usize,
}

struct Importer<'a> {
    draft: &'a mut Draft,
    source: &'a Source<'a>,
    site: Option<CallSite>,
    nodes: ArenaMap<InstId, NodeId>,
    consts: ArenaMap<ConstId, ConstId>,
    /// The first and the last block of the draft that each block became.
    blocks: ArenaMap<BlockId, (usize, usize)>,
    /// The blocks that return, with their results.
    returns: Vec<(usize, Option<Operand>)>,
}

/// `inlined` is in the order of its calls.
pub(super) fn import(source: &Source<'_>, inlined: &[(InstId, Source<'_>)]) -> Draft {
    let mut draft = Draft::new(source.version.prepared.body.header.clone());
    Importer::new(&mut draft, source, None).run(inlined);
    draft
}

impl<'a> Importer<'a> {
    fn new(draft: &'a mut Draft, source: &'a Source<'a>, site: Option<CallSite>) -> Self {
        let (nodes, consts, blocks, returns) = Default::default();
        Self { draft, source, site, nodes, consts, blocks, returns }
    }

    /// Gives the block that the copy starts at.
    fn run(&mut self, inlined: &[(InstId, Source<'_>)]) -> usize {
        let Source { version, needed } = *self.source;
        let (live, body) = (version.live(), &*version.prepared.body);
        self.draft.personality = self.draft.personality.or(body.personality);
        for &block in &needed.blocks {
            let new = self.draft.new_block();
            self.blocks.insert(block, (new, new));
        }
        let insts = |block| live.insts_in(block).filter(|&inst| needed.has(inst));
        for inst in needed.blocks.iter().flat_map(|&block| insts(block)) {
            self.nodes.insert(inst, self.draft.nodes.alloc(Node::unreachable()));
        }
        for &block in &needed.blocks {
            for inst in insts(block) {
                match inlined.binary_search_by_key(&inst, |it| it.0) {
                    Ok(index) => self.inline(inst, &inlined[index].1),
                    Err(_) => self.copy(inst),
                }
            }
            self.end(block);
        }
        // Only now is it known in which block each predecessor ends.
        for phi in needed.blocks.iter().flat_map(|&it| body.phis(it)).filter(|&it| needed.has(it)) {
            let block = body.insts[phi].block;
            let mut entries: Vec<_> =
                body.incoming(phi).filter(|&(from, _)| needed.has_edge(from, block)).collect();
            entries.sort_by_key(|it| it.0);
            entries.dedup_by_key(|it| it.0);
            let operands = entries.iter().map(|it| self.operand(it.1)).collect();
            let node = &mut self.draft.nodes[self.nodes[phi]];
            node.operands = operands;
            node.targets = entries.iter().map(|it| self.blocks[it.0].1).collect();
        }
        self.blocks[body.entry()].0
    }

    fn constant(&mut self, id: ConstId) -> ConstId {
        if let Some(&known) = self.consts.get(id) {
            return known;
        }
        // The parser limits how deep constants nest.
        let (ty, constant) = match self.source.version.prepared.body.consts[id].clone() {
            (ty, Const::Aggregate(parts)) => {
                (ty, Const::Aggregate(parts.iter().map(|&it| self.constant(it)).collect()))
            }
            (ty, Const::Splat(part)) => (ty, Const::Splat(self.constant(part))),
            plain => plain,
        };
        let new = self.draft.constant(ty, constant);
        self.consts.insert(id, new);
        new
    }

    /// A value that is a constant or poison may be taken to be the constant.
    fn operand(&mut self, value: Value) -> Operand {
        match value {
            Value::Const(constant) => Operand::Const(self.constant(constant)),
            Value::Param(index) => {
                self.site.as_ref().map_or(Operand::Param(index), |it| it.arguments[index as usize])
            }
            Value::Inst(inst) => match self.source.version.live().constant(value) {
                Some(int) => self.draft.integer(int),
                None => Operand::Inst(self.nodes[inst]),
            },
        }
    }

    fn path(&self, inst: InstId) -> Path {
        let own = self.source.version.path(inst);
        match &self.site {
            Some(site) => site.path.iter().chain(&*own).copied().collect(),
            None => own,
        }
    }

    /// Copies an instruction, with none of its targets.
    fn copy(&mut self, inst: InstId) {
        let prepared = &self.source.version.prepared;
        let (body, data) = (&*prepared.body, &prepared.body.insts[inst]);
        let mut node = Node::new(data.op, data.ty.clone(), &[], &[]);
        // These speak of one function's loops and pointers.
        node.flags = data.flags - InstFlags::LOOP_MUSTPROGRESS - InstFlags::INVARIANT_GROUP;
        (node.align, node.result_attrs) =
            (data.align, body.written_attrs(Value::Inst(inst)).cloned());
        if data.op != Op::Phi {
            node.operands = body.operands(inst).iter().map(|&it| self.operand(it)).collect();
        }
        // Constants, inlining and forwarding all drop poison, after which a `freeze` would seem to have no choice.
        if let (Op::Freeze, &[frozen]) = (data.op, body.operands(inst))
            && !is_never_undef_or_poison(prepared, frozen)
            && !was_relied_on(prepared, frozen, inst)
        {
            node.operands[0] = Operand::Const(self.draft.constant(data.ty.clone(), Const::Poison));
        }
        if let Op::Gep(gep) = data.op {
            node.gep = Some(body.geps[gep].clone());
        }
        if let Some(id) = data.op.call() {
            // What was known of an indirect call's targets may not be found again in another function.
            let callee = *body.operands(inst).last().expect("a call has a callee");
            let found =
                prepared.call(id).targets.iter().filter(|_| body.as_const(callee).is_none());
            let address = |symbol| Const::Address { symbol, offset: 0, inbounds: true };
            let ty = body.type_of(callee);
            let callees = found.map(|it| self.draft.constant(ty.clone(), address(it.symbol)));
            node.call = Some(Box::new(CallParts {
                callees: callees.map(Operand::Const).collect(),
                call: attrium_ir::Call { tail: TailKind::None, ..body.calls[id].clone() },
                is_plain_copy: prepared.intrinsic(inst) == Some(Intrinsic::MemCopy)
                    && matches!(data.op, Op::Call(_))
                    && !prepared.is_volatile_intrinsic(inst)
                    && body.as_int(body.operands(inst)[2]).is_some()
                    && body.operands(inst)[..2].iter().all(|&it| *body.type_of(it) == Type::Ptr(0)),
                argument_attrs: body.argument_attrs(&body.calls[id]).to_vec(),
            }));
        }
        let is_atomic = data.op.atomicity() != Atomicity::NotAtomic;
        node.path = (node.call.is_some() || is_poll(data) || is_atomic).then(|| self.path(inst));
        let id = self.nodes[inst];
        self.draft.nodes[id] = node;
        match data.op {
            Op::Alloca { .. } if self.site.is_some() => self.draft.slots.push(id),
            _ => self.draft.blocks[self.blocks[data.block].1].push(id),
        }
    }

    fn inline(&mut self, call: InstId, callee: &Source<'_>) {
        let body = &*self.source.version.prepared.body;
        let (data, next) = (&body.insts[call], self.draft.new_block());
        let arguments = body.arguments(call).iter().map(|&it| self.operand(it)).collect();
        let site = CallSite { arguments, path: self.path(call), next };
        let mut inner = Importer::new(self.draft, callee, Some(site));
        let (start, returns) = (inner.run(&[]), inner.returns);
        self.draft.push(self.blocks[data.block].1, Node::jump(start));
        self.blocks[data.block].1 = next;
        if data.ty != Type::Void {
            let (from, results): (Vec<_>, Vec<_>) =
                returns.into_iter().filter_map(|(from, result)| Some((from, result?))).unzip();
            let id = self.nodes[call];
            self.draft.nodes[id] = Node::new(Op::Phi, data.ty.clone(), &results, &from);
            self.draft.blocks[next].push(id);
        }
    }

    /// Gives the copy of `block` a terminator that has the kept edges.
    fn end(&mut self, block: BlockId) {
        let Source { version, needed } = *self.source;
        let (body, end) = (&*version.prepared.body, self.blocks[block].1);
        let terminator = body.terminator(block);
        if !version.live().is_live(terminator) {
            self.draft.push(end, Node::unreachable());
            return;
        }
        let kept = |&to: &BlockId| needed.has_edge(block, to).then(|| self.blocks[to].0);
        let targets: Vec<_> = body.targets(terminator).iter().map(kept).collect();
        let mut live = targets.iter().flatten().copied();
        let only = live.next().filter(|&first| live.all(|it| it == first));
        let id = self.nodes[terminator];
        match (body.insts[terminator].op, &self.site) {
            (Op::Invoke(call), _) if targets[1].is_none() => {
                // If it was inlined, it is a phi by now, or nothing.
                if self.draft.nodes[id].call.is_some() {
                    self.draft.nodes[id].op = Op::Call(call);
                }
                self.draft.push(end, targets[0].map_or_else(Node::unreachable, Node::jump));
            }
            (Op::Ret, Some(site)) => {
                self.returns.push((end, self.draft.nodes[id].operands.first().copied()));
                self.draft.nodes[id] = Node::jump(site.next);
            }
            (Op::Branch | Op::Switch, _) if let Some(only) = only => {
                self.draft.nodes[id] = Node::jump(only);
            }
            _ => {
                let mut nowhere = None;
                for target in targets {
                    let target = target.unwrap_or_else(|| {
                        *nowhere.get_or_insert_with(|| {
                            let new = self.draft.new_block();
                            self.draft.push(new, Node::unreachable());
                            new
                        })
                    });
                    self.draft.nodes[id].targets.push(target);
                }
            }
        }
    }
}
