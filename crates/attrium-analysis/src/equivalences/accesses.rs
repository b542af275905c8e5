//! Answers questions about memory, with addresses named by their final numbers.

use std::collections::VecDeque;

use attrium_domain::Access;
use attrium_ir::TailKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::solver::Solver;
use super::terms::{Number, Terms};
use crate::ids::{InstId, Value};
use crate::memory::{Alias, Aliasing, Bytes, Clobbers, Footprint, Inputs};
use crate::prepare::prepared::Prepared;

/// Some bytes of memory. Ids are those of the body as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    /// What a load, a store or an atomic operation accesses.
    AccessedBy(attrium_ir::InstId),
    /// So many bytes at a pointer; without a size, any of its object.
    At(attrium_ir::Value, Option<u32>),
}

/// Whether a call can read, or write, a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    /// It does so to no memory that a pointer can reach.
    Never,
    Constant,
    /// All that it can reach is apart from the region, the first part by this rule.
    Apart(Alias),
    ThroughArgument,
    /// It does so to memory that it was not handed.
    Shared,
}

/// What stands between a load and an earlier access of its bytes. Ids are those of the body as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interference {
    pub earlier: attrium_ir::InstId,
    pub write: attrium_ir::InstId,
}

/// The addresses and lengths of one function.
pub struct Accesses {
    terms: Terms,
    numbers: FxHashMap<Value, Number>,
}

struct Questions<'a> {
    accesses: &'a Accesses,
    aliasing: &'a Aliasing<'a>,
    written: &'a attrium_ir::Body,
}

impl Accesses {
    pub fn new(inputs: Inputs<'_>) -> Self {
        let (body, order) = (&inputs.prepared.body, inputs.prepared.order());
        let aliasing = Aliasing::new(inputs, &order);
        let (mut solver, mut numbers) = (Solver::new(&aliasing), FxHashMap::default());
        if solver.solve() {
            let params = (0..body.header.params.len() as u32).map(Value::Param);
            let constants = body.consts.iter().map(|(constant, _)| Value::Const(constant));
            let values =
                params.chain(constants).chain(body.insts.iter().map(|(it, _)| Value::Inst(it)));
            numbers.extend(values.filter_map(|value| Some((value, solver.number_of(value)?))));
        }
        Self { terms: solver.terms, numbers }
    }

    fn ask<T>(
        &self,
        inputs: Inputs<'_>,
        written: &attrium_ir::Body,
        ask: impl FnOnce(Questions<'_>) -> T,
    ) -> T {
        let order = inputs.prepared.order();
        ask(Questions { accesses: self, aliasing: &Aliasing::new(inputs, &order), written })
    }

    /// It holds unless a value that either address comes from is computed again between the two. `None` unless both
    /// are regions. `written` is the body that was prepared.
    pub fn alias(
        &self,
        inputs: Inputs<'_>,
        written: &attrium_ir::Body,
        regions: [Region; 2],
    ) -> Option<Alias> {
        self.ask(inputs, written, |mut questions| {
            let [first, second] = regions.map(|region| questions.region(region));
            let alias = questions.aliasing.alias(&first?, &second?, &self.terms);
            Some(if regions.iter().any(|&it| is_unfollowed(inputs, it)) {
                Alias::Unknown
            } else {
                alias
            })
        })
    }

    /// Whether `call` can read the region, and whether it can write it.
    pub fn touches(
        &self,
        inputs: Inputs<'_>,
        written: &attrium_ir::Body,
        call: attrium_ir::InstId,
        region: Region,
    ) -> Option<[Touch; 2]> {
        let site = &written.calls[written.insts[call].op.call()?];
        // A thunk forwards its variadic operands unseen.
        if site.tail == TailKind::MustTail && site.variadic || is_unfollowed(inputs, region) {
            return Some([Touch::Shared; 2]);
        }
        self.ask(inputs, written, |mut questions| {
            let (call, bytes) = (inputs.prepared.promoted(call), questions.region(region)?);
            Some([Access::READ, Access::WRITE].map(|access| questions.touch(call, bytes, access)))
        })
    }
}

impl Accesses {
    /// The nearest dominating load or store at the address of a plain `load`, and a write on the way from there that
    /// may change it.
    pub fn interference(
        &self,
        inputs: Inputs<'_>,
        written: &attrium_ir::Body,
        load: attrium_ir::InstId,
    ) -> Option<Interference> {
        let (prepared, body, load) =
            (inputs.prepared, &*inputs.prepared.body, inputs.prepared.promoted(load));
        self.ask(inputs, written, |mut questions| {
            let aliasing = questions.aliasing;
            let address_of =
                |inst| self.numbers.get(&body.operands(inst)[body.insts[inst].op.access()?.0]);
            let bytes = [aliasing.plain_load(load, *address_of(load)?)?];
            let accesses = body
                .insts
                .iter()
                .map(|(inst, _)| inst)
                .filter(|&it| address_of(it) == address_of(load));
            let earlier = accesses
                .filter(|&it| prepared.dominates(it, load))
                .max_by_key(|&it| aliasing.order.position(it))?;
            let read = Footprint { bytes: &bytes, reads_hidden: false };
            let write = between(prepared, earlier, load)
                .into_iter()
                .find(|&it| aliasing.writes(it) && questions.may_change(it, &read))?;
            Some(Interference {
                earlier: prepared.original(earlier)?,
                write: prepared.original(write)?,
            })
        })
    }
}

/// The instructions on the paths from `earlier` to `later`, which it dominates, the nearest to `later` first.
fn between(prepared: &Prepared, earlier: InstId, later: InstId) -> Vec<InstId> {
    let (body, mut found, mut seen) = (&prepared.body, Vec::new(), FxHashSet::default());
    let mut pending = VecDeque::from([(body.insts[later].block, Some(later))]);
    while let Some((block, end)) = pending.pop_front() {
        let insts = body.block_insts(block).rev().filter(|&it| end.is_none_or(|end| it < end));
        found.extend(insts.take_while(|&it| it != earlier));
        if block != body.insts[earlier].block {
            let above = prepared.cfg.predecessors(block).iter().copied();
            pending.extend(
                above
                    .filter(|&it| prepared.cfg.is_reachable(it) && seen.insert(it))
                    .map(|it| (it, None)),
            );
        }
    }
    found
}

/// The facts of a call leave out where its result points if nothing uses that.
fn is_unfollowed(Inputs { prepared, .. }: Inputs<'_>, region: Region) -> bool {
    let Region::At(pointer, _) = region else { return false };
    let pointer = prepared.promoted_value(pointer);
    prepared.body.type_of(pointer).is_pointer()
        && prepared.body.definition(pointer).is_some_and(|(op, _)| op.call().is_some())
        && prepared.uses.of(pointer).is_empty()
}

impl Questions<'_> {
    fn region(&mut self, region: Region) -> Option<Bytes<Number>> {
        let prepared = self.aliasing.inputs.prepared;
        match region {
            // In the prepared body a forwarded load has no address.
            Region::AccessedBy(inst) => {
                let (operand, size) = self.written.insts[inst].op.access()?;
                let pointer = prepared.promoted_value(self.written.operands(inst)[operand]);
                Some(self.bytes(prepared.promoted(inst), pointer, size))
            }
            Region::At(pointer, size) => {
                let pointer = Some(prepared.promoted_value(pointer))
                    .filter(|&it| prepared.body.type_of(it).is_pointer())?;
                Some(self.aliasing.at(pointer, self.address(pointer), size))
            }
        }
    }

    fn touch(&mut self, call: InstId, bytes: Bytes<Number>, access: Access) -> Touch {
        let (aliasing, terms) = (self.aliasing, &self.accesses.terms);
        let is_write = access == Access::WRITE;
        if is_write && aliasing.is_constant(&bytes, terms) {
            return Touch::Constant;
        }
        let reach = self.reach_of_call(call, access);
        let aliases = reach.iter().map(|part| (part, aliasing.alias(&bytes, part, terms)));
        let read = Footprint { bytes: &[bytes], reads_hidden: false };
        match aliases.clone().rfind(|(_, alias)| alias.is_possible()) {
            _ if is_write && !self.may_change(call, &read) => {}
            Some((part, _)) if part.address != Number::NONE => return Touch::ThroughArgument,
            Some(_) => return Touch::Shared,
            None if is_write => return Touch::Shared,
            None => {}
        }
        let apart = |(_, alias): (_, Alias)| {
            if alias.is_possible() { Alias::ApartInOneObject } else { alias }
        };
        aliases.map(apart).next().map_or(Touch::Never, Touch::Apart)
    }
}

impl<'a> Clobbers<'a> for Questions<'a> {
    type Names = Terms;

    fn aliasing(&self) -> &'a Aliasing<'a> {
        self.aliasing
    }

    fn names(&self) -> &Terms {
        &self.accesses.terms
    }

    fn address(&mut self, pointer: Value) -> Number {
        self.accesses.numbers.get(&pointer).copied().unwrap_or(Number::NONE)
    }

    fn length(&mut self, call: InstId) -> Option<u32> {
        let length = self.accesses.numbers.get(&self.aliasing.body.arguments(call)[2])?;
        self.accesses.terms.as_int(*length)?.to_u64()?.try_into().ok()
    }
}
