//! The rules of a function that need its control flow: phis, exception pads and dominance.

use rustc_hash::FxHashMap;
use text_size::TextRange;

use crate::{BlockId, Body, Cfg, ControlFlow, Index, InstId, Op, Quoted, SourceMap, Value};

pub(crate) struct Problem {
    inst: InstId,
    kind: ProblemKind,
}

enum ProblemKind {
    Plain(&'static str),
    /// At this position among the instruction's operands.
    NotDominated(usize),
    MissingEntry(BlockId),
    NotAPredecessor(BlockId),
    WrongEntryCount(BlockId),
    ConflictingEntries(BlockId),
}

impl Problem {
    pub(crate) fn describe(&self, body: &Body, map: &SourceMap, text: &str) -> (TextRange, String) {
        let name =
            |block| Quoted(format!("%{}", map.blocks.get(block).map_or("", |name| &name.spelling)));
        let message = match self.kind {
            ProblemKind::Plain(message) => message.to_owned(),
            ProblemKind::NotDominated(position) => {
                let range = map.operands[body.insts[self.inst].operands.start as usize + position];
                return (
                    range,
                    format!(
                        "the definition of {} does not dominate this use",
                        Quoted(&text[range])
                    ),
                );
            }
            ProblemKind::MissingEntry(block) => {
                format!("this phi has no entry for the predecessor {}", name(block))
            }
            ProblemKind::NotAPredecessor(block) => {
                format!("this phi has an entry for {}, which is not a predecessor", name(block))
            }
            ProblemKind::WrongEntryCount(block) => {
                format!("this phi needs one entry for each edge from {}", name(block))
            }
            ProblemKind::ConflictingEntries(block) => {
                format!("this phi has different values for {}", name(block))
            }
        };
        (map.insts.get(self.inst).copied().unwrap_or_default(), message)
    }
}

/// `damaged` lists, in order, the blocks whose successors are unknown. Leaving their edges out only adds dominance,
/// so what is reported is wrong however they are mended.
pub(crate) fn verify(body: &Body, flow: &ControlFlow, damaged: &[BlockId]) -> Vec<Problem> {
    let mut verifier = Verifier { body, damaged, problems: Vec::new(), entries: Vec::new() };
    for (block, _) in body.blocks.iter() {
        verifier.check_edges(block);
        verifier.check_block_start(block, &flow.cfg);
    }
    verifier.check_dominance(flow);
    verifier.problems
}

struct Verifier<'a> {
    body: &'a Body,
    damaged: &'a [BlockId],
    problems: Vec<Problem>,
    /// Scratch space for one phi.
    entries: Vec<(BlockId, Value)>,
}

fn is_pad(op: Op) -> bool {
    matches!(op, Op::LandingPad { .. } | Op::CatchPad | Op::CleanupPad | Op::CatchSwitch { .. })
}

impl Verifier<'_> {
    fn report(&mut self, inst: InstId, kind: ProblemKind) {
        self.problems.push(Problem { inst, kind });
    }

    fn is_damaged(&self, block: BlockId) -> bool {
        self.damaged.binary_search(&block).is_ok()
    }

    fn check_edges(&mut self, block: BlockId) {
        let terminator = self.body.terminator(block);
        if self.body.targets(terminator).contains(&self.body.entry()) {
            self.report(terminator, ProblemKind::Plain("nothing may branch to the entry block"));
        }
    }

    fn check_block_start(&mut self, block: BlockId, cfg: &Cfg) {
        let body = self.body;
        let mut is_at_start = true;
        for inst in body.block_insts(block) {
            match body.insts[inst].op {
                Op::Phi if is_at_start => self.check_phi(inst, cfg.predecessors(block)),
                Op::Phi => {
                    self.report(inst, ProblemKind::Plain("phis must come first in their block"))
                }
                op if is_at_start => {
                    is_at_start = false;
                    self.check_arrivals(inst, op, cfg.predecessors(block));
                }
                op if is_pad(op) => {
                    self.report(inst, ProblemKind::Plain("only phis may precede an exception pad"))
                }
                _ => {}
            }
        }
    }

    /// Unwinding goes to a pad, and nothing else goes to a `landingpad`.
    fn check_arrivals(&mut self, first: InstId, op: Op, predecessors: &[BlockId]) {
        let body = self.body;
        for &from in predecessors {
            let terminator = body.terminator(from);
            let unwinds = match (body.insts[terminator].op, body.targets(terminator)) {
                (Op::Invoke(_), &[normal, unwind]) => {
                    unwind == body.insts[first].block && (normal != unwind || !is_pad(op))
                }
                (Op::Unknown, _) => continue,
                _ => false,
            };
            if unwinds && !is_pad(op) && op != Op::Unknown {
                self.report(
                    terminator,
                    ProblemKind::Plain("the `unwind` block must start with an exception pad"),
                );
            } else if !unwinds && matches!(op, Op::LandingPad { .. }) {
                self.report(
                    terminator,
                    ProblemKind::Plain(
                        "only the `unwind` of an `invoke` may lead to a `landingpad`",
                    ),
                );
            }
        }
    }

    /// `predecessors` are in ascending order.
    fn check_phi(&mut self, phi: InstId, predecessors: &[BlockId]) {
        let mut entries = std::mem::take(&mut self.entries);
        entries.clear();
        entries.extend(self.body.incoming(phi));
        entries.sort_unstable();
        let repeats = |pair: &[(BlockId, Value)]| pair[0].0 == pair[1].0;
        let matches = entries.iter().map(|entry| entry.0).eq(predecessors.iter().copied());
        if (!matches || entries.windows(2).any(repeats))
            && let Some(kind) = self.phi_problem(&entries, predecessors)
        {
            self.report(phi, kind);
        }
        self.entries = entries;
    }

    fn phi_problem(
        &self,
        entries: &[(BlockId, Value)],
        predecessors: &[BlockId],
    ) -> Option<ProblemKind> {
        let body = self.body;
        let mut has_damaged_entry = false;
        for group in entries.chunk_by(|a, b| a.0 == b.0) {
            let (block, value) = group[0];
            let edges = predecessors.partition_point(|&from| from <= block)
                - predecessors.partition_point(|&from| from < block);
            // Constants that are not known to be equal have ids of their own.
            let differs = |other: Value| {
                other != value
                    && (body.as_const(other).is_none()
                        || body.as_const(value).is_none()
                        || body.as_int(other) != body.as_int(value))
            };
            if self.is_damaged(block) {
                has_damaged_entry = true;
            } else if edges == 0 {
                return Some(ProblemKind::NotAPredecessor(block));
            } else if edges != group.len() {
                return Some(ProblemKind::WrongEntryCount(block));
            } else if group.iter().any(|entry| differs(entry.1)) {
                return Some(ProblemKind::ConflictingEntries(block));
            }
        }
        let missing = predecessors
            .iter()
            .find(|from| entries.binary_search_by_key(*from, |entry| entry.0).is_err());
        missing.filter(|_| !has_damaged_entry).map(|&from| ProblemKind::MissingEntry(from))
    }

    fn check_dominance(&mut self, ControlFlow { cfg, dominators }: &ControlFlow) {
        let body = self.body;
        let mut has_own_edge = FxHashMap::default();
        for &block in cfg.reverse_post_order() {
            for user in body.block_insts(block) {
                let is_phi = matches!(body.insts[user].op, Op::Phi);
                for (position, &operand) in body.operands(user).iter().enumerate() {
                    let Value::Inst(definition) = operand else { continue };
                    let home = body.insts[definition].block;
                    // A phi uses its operand at the end of the incoming block.
                    let place = if is_phi { body.targets(user)[position] } else { block };
                    let is_dominated = if let Op::Invoke(_) = body.insts[definition].op {
                        // The result exists only on the normal edge.
                        let normal = body.targets(definition)[0];
                        let is_only_way_in = || {
                            cfg.predecessors(normal).iter().all(|&from| {
                                from == home
                                    || !cfg.is_reachable(from)
                                    || dominators.dominates(normal, from)
                            })
                        };
                        (is_phi && place == home && block == normal)
                            || (dominators.dominates(normal, place)
                                && *has_own_edge.entry(definition).or_insert_with(is_only_way_in))
                    } else if home == place {
                        is_phi || definition < user
                    } else {
                        home.index() == 0 || dominators.dominates(home, place)
                    };
                    if !is_dominated && cfg.is_reachable(place) {
                        self.report(user, ProblemKind::NotDominated(position));
                    }
                }
            }
        }
    }
}
