//! Every chain from many failed facts to their causes at once, and how many facts end at each cause.

use attrium_analysis::ids::{InstId, Value};
use attrium_analysis::{Cause, Defect, Next, Obstacle, could_promise};
use attrium_db::queries::{CalleeSummaries, deduced_summary, deduction, facts, prepared};
use attrium_db::{Db, Symbol};
use attrium_domain::{Access, MemoryEffects, Usage};
use attrium_ir::{SymbolId, strongly_connected};
use rustc_hash::FxHashMap;

use super::wording::{DefinitionKind, definition_kind};
use crate::AttributeKind;
use crate::attributes::{BEHAVIORS, function_attributes};

/// Something that may well be harmless, but that the deductions cannot see through.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Root {
    /// A function whose body proves nothing.
    Callee(SymbolId),
    Code(SymbolId, InstId, Obstacle),
}

pub(super) struct Cost {
    pub root: Root,
    pub facts: usize,
    pub sole_facts: usize,
    /// What a callee would have to rule out.
    pub defects: Vec<Defect>,
}

#[derive(Default)]
struct Node {
    next: Vec<usize>,
    /// Each with the defect that it is blamed for.
    roots: Vec<(usize, Defect)>,
    /// The code plainly does it, so no knowledge would help.
    is_real: bool,
    /// How many of the failed facts this defect is.
    facts: usize,
}

/// The roots behind a defect.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Behind {
    Nothing,
    One(usize),
    Many,
    Real,
}

impl Behind {
    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, it) | (it, Self::Nothing) => it,
            (Self::Real, _) | (_, Self::Real) => Self::Real,
            _ if self == other => self,
            _ => Self::Many,
        }
    }
}

/// The defects that stand for the counted attributes which `function` lacks.
fn failed_facts(db: &dyn Db, function: Symbol) -> Vec<Defect> {
    let (Some(facts), known) = (&facts(db, function).function, function_attributes(db, function))
    else {
        return Vec::new();
    };
    let promises = BEHAVIORS.iter().map(|&(kind, promise, _)| (kind, Defect::Breaks(promise)));
    let writes =
        (AttributeKind::ReadOnly, Defect::Memory(MemoryEffects::everywhere(Access::WRITE)));
    let own = promises.chain([writes]).filter(|&(kind, _)| !known.function().holds(kind));
    let mut failed: Vec<_> = own.map(|(_, defect)| defect).collect();
    for (index, (ty, known)) in (0..).zip(facts.header.ty.params.iter().zip(known.parameters())) {
        let usages = [
            (AttributeKind::Captures, Usage::ESCAPES | Usage::RETURNED),
            (AttributeKind::ReadOnly, Usage::WRITE),
            (AttributeKind::NoFree, Usage::FREE),
        ];
        let lost = usages.into_iter().filter(|&(kind, _)| ty.is_pointer() && !known.holds(kind));
        failed.extend(lost.map(|(_, usage)| Defect::Pointer(Value::Param(index), usage)));
    }
    failed
}

#[derive(Default)]
struct Graph {
    nodes: Vec<Node>,
    subjects: Vec<(Symbol, Defect)>,
    node_of: FxHashMap<(Symbol, Defect), usize>,
    costs: Vec<Cost>,
    cost_of: FxHashMap<Root, usize>,
}

impl Graph {
    fn node(&mut self, function: Symbol, defect: Defect) -> usize {
        *self.node_of.entry((function, defect)).or_insert_with(|| {
            self.subjects.push((function, defect));
            self.nodes.push(Node::default());
            self.nodes.len() - 1
        })
    }

    fn blame(&mut self, node: usize, root: Root, defect: Defect) {
        let cost = *self.cost_of.entry(root).or_insert_with(|| {
            self.costs.push(Cost { root, facts: 0, sole_facts: 0, defects: Vec::new() });
            self.costs.len() - 1
        });
        self.nodes[node].roots.push((cost, defect));
    }

    fn expand(&mut self, db: &dyn Db, node: usize) {
        let (function, defect) = self.subjects[node];
        let body = deduced_summary(db, function).and_then(|_| prepared(db, function));
        let Some((prepared, deduction)) = body.zip(body.and_then(|_| deduction(db, function)))
        else {
            return self.blame(node, Root::Callee(function.id(db)), defect);
        };
        let summaries = CalleeSummaries::new(db, function);
        for Cause { inst, next, .. } in deduction.causes(prepared, &summaries, defect, None) {
            let (next, defect) = match (next, inst) {
                (Next::Here(defect), _) => (function, defect),
                (Next::Callee(callee, defect), _) => (Symbol::of(db, callee), defect),
                (Next::Unproved(obstacle), Some(inst)) => {
                    self.blame(node, Root::Code(function.id(db), inst, obstacle), defect);
                    continue;
                }
                _ => {
                    self.nodes[node].is_real = true;
                    return;
                }
            };
            let is_dead_end = inst.is_some_and(|call| prepared.is_dead_end(call));
            if next != function && is_real_in_callee(db, next, defect, is_dead_end) {
                self.nodes[node].is_real = true;
                return;
            }
            let next = self.node(next, defect);
            self.nodes[node].next.push(next);
        }
    }
}

/// Whether a callee without a body is specified to have the defect, or could not be without it.
fn is_real_in_callee(db: &dyn Db, callee: Symbol, defect: Defect, is_dead_end: bool) -> bool {
    deduced_summary(db, callee).is_none()
        && match (definition_kind(db, callee), &facts(db, callee).function) {
            (DefinitionKind::Known, _) => true,
            (DefinitionKind::Declared, Some(it)) => !could_promise(&it.header, defect, is_dead_end),
            _ => false,
        }
}

/// What stands in the way of the facts that `functions` lack, in no particular order.
pub(super) fn costs(db: &dyn Db, functions: &[Symbol]) -> Vec<Cost> {
    let mut graph = Graph::default();
    for &function in functions {
        for defect in failed_facts(db, function) {
            let node = graph.node(function, defect);
            graph.nodes[node].facts = 1;
        }
    }
    let mut expanded = 0;
    while expanded < graph.nodes.len() {
        db.unwind_if_revision_cancelled();
        graph.expand(db, expanded);
        expanded += 1;
    }
    let Graph { nodes, mut costs, .. } = graph;

    // The components that no real cause is behind, each after those that it reaches, as one node.
    let (mut behind, mut place) = (vec![Behind::Nothing; nodes.len()], vec![None; nodes.len()]);
    let mut open: Vec<Node> = Vec::new();
    let edges = |node: usize| nodes[node].next.iter().copied();
    strongly_connected(0..nodes.len(), edges, |members| {
        let (mut all, mut merged) = (Behind::Nothing, Node::default());
        for node in members.iter().map(|&member| &nodes[member]) {
            let own = node.roots.iter().map(|&(root, _)| Behind::One(root));
            let further = node.next.iter().map(|&next| behind[next]);
            all = own
                .chain(further)
                .chain(node.is_real.then_some(Behind::Real))
                .fold(all, Behind::join);
            merged.next.extend(node.next.iter().filter_map(|&next| place[next]));
            merged.roots.extend(&node.roots);
            merged.facts += node.facts;
        }
        members.iter().for_each(|&member| behind[member] = all);
        if let Behind::One(root) = all {
            costs[root].sole_facts += merged.facts;
        }
        if all != Behind::Real {
            members.iter().for_each(|&member| place[member] = Some(open.len()));
            merged.roots.iter().for_each(|&(root, defect)| costs[root].defects.push(defect));
            open.push(merged);
        }
    });
    count_facts(db, &open, &mut costs);
    costs.retain(|cost| cost.facts > 0);
    costs
}

/// Sets of roots go through the graph a word at a time, so memory stays linear.
fn count_facts(db: &dyn Db, nodes: &[Node], costs: &mut [Cost]) {
    const BITS: usize = u128::BITS as usize;
    let mut sets = vec![0_u128; nodes.len()];
    for (word, costs) in costs.chunks_mut(BITS).enumerate() {
        db.unwind_if_revision_cancelled();
        for (index, node) in nodes.iter().enumerate() {
            let own =
                node.roots.iter().filter(|it| it.0 / BITS == word).map(|it| 1 << (it.0 % BITS));
            let mut set = own.chain(node.next.iter().map(|&it| sets[it])).fold(0, |a, b| a | b);
            sets[index] = set;
            while node.facts > 0 && set != 0 {
                costs[set.trailing_zeros() as usize].facts += node.facts;
                set &= set - 1;
            }
        }
    }
}
