//! The functions that the program puts where an indirect call takes its target from. It reads every item that could
//! hold one, so only a direct question runs it, and no fact rests on it.

use std::collections::hash_map::Entry;

use attrium_analysis::Symbols;
use attrium_analysis::flows::{self, Holder};
use attrium_analysis::ids::InstId;
use attrium_ir::{Initializer, SymbolId};
use attrium_syntax::ItemKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::items::ModuleResolver;
use super::link::defining_symbol;
use super::prepare::prepared;
use super::symbol_facts::facts;
use super::symbols::ModuleSymbols;
use crate::engine::{Db, Symbol};

/// Aliases may form a circle.
const MAX_FORWARDING: usize = 16;

#[derive(Default, PartialEq, Eq)]
struct FlowGraph {
    sources: FxHashMap<Holder, Vec<Holder>>,
    /// The offsets in each global that anything is put at.
    offsets: FxHashMap<SymbolId, Vec<Option<i64>>>,
}

fn any_initializer(db: &dyn Db, global: Symbol) -> Option<Initializer> {
    let item = global.item(db).filter(|item| item.kind == ItemKind::Global)?;
    attrium_ir::parse_initializer(item.text(), &ModuleResolver::around(db, global))
}

/// The field that a part of a global is, for code that has only a pointer to its struct.
#[salsa::tracked(returns(copy))]
fn field_of(db: &dyn Db, global: Symbol, offset: i64) -> Option<Holder> {
    let (initializer, symbols) = (any_initializer(db, global)?, ModuleSymbols::around(db, global));
    let ty = &initializer.consts[initializer.root].0;
    flows::field_at(ty, offset, symbols.data_layout()).map(Holder::Field)
}

/// The same holder in the terms that all modules share. `None` for the address of anything but a function.
fn shared(db: &dyn Db, holder: Holder) -> Option<Holder> {
    Some(match holder {
        Holder::Global(global, offset) => {
            Holder::Global(defining_symbol(db, Symbol::of(db, global)), offset)
        }
        Holder::Address(symbol) => {
            let facts = |symbol| facts(db, Symbol::of(db, symbol));
            let steps = std::iter::successors(Some(symbol), |&it| facts(it).forwards_to);
            let last = steps.take(MAX_FORWARDING).last()?;
            facts(last).function.as_ref().map(|_| Holder::Address(last))?
        }
        _ => holder,
    })
}

#[salsa::tracked]
fn address_flows(db: &dyn Db, symbol: Symbol) -> Vec<(Holder, Holder)> {
    let id = symbol.id(db);
    let mentions_another = |item: &&crate::text::Item| item.text().matches('@').nth(1).is_some();
    let own = match prepared(db, symbol) {
        Some(prepared) => flows::flows(prepared, id),
        None => (symbol.item(db).filter(mentions_another))
            .and_then(|_| any_initializer(db, symbol))
            .map(|it| {
                flows::initial_flows(id, &it, ModuleSymbols::around(db, symbol).data_layout())
            })
            .unwrap_or_default(),
    };
    let in_shared_terms = |(to, from)| Some((shared(db, to)?, shared(db, from)?));
    let mut all: Vec<_> = own.into_iter().filter_map(in_shared_terms).collect();
    if prepared(db, symbol).is_some() {
        let as_field = |&(to, from): &(Holder, Holder)| match (to, from) {
            (Holder::Global(global, Some(offset)), Holder::Address(_)) => {
                Some((field_of(db, Symbol::of(db, global), offset)?, from))
            }
            _ => None,
        };
        all.extend(all.iter().filter_map(as_field).collect::<Vec<_>>());
    }
    all
}

#[salsa::tracked]
fn flow_graph(db: &dyn Db, program: Symbol) -> FlowGraph {
    let mut graph = FlowGraph::default();
    for symbol in program.symbols_of_program(db) {
        for &(to, from) in address_flows(db, Symbol::of(db, symbol)) {
            let entry = graph.sources.entry(to);
            if let (Entry::Vacant(_), Holder::Global(global, offset)) = (&entry, to) {
                graph.offsets.entry(global).or_default().push(offset);
            }
            entry.or_default().push(from);
        }
    }
    for sources in graph.sources.values_mut() {
        sources.sort_unstable();
        sources.dedup();
    }
    graph
}

impl FlowGraph {
    fn sources(&self, holder: Holder) -> Vec<Holder> {
        let of = |holder| self.sources.get(&holder).into_iter().flatten().copied();
        let Holder::Global(global, wanted) = holder else { return of(holder).collect() };
        let offsets = self.offsets.get(&global).into_iter().flatten();
        let overlapping = offsets.filter(|it| it.zip(wanted).is_none_or(|(a, b)| a == b));
        overlapping.flat_map(|&offset| of(Holder::Global(global, offset))).collect()
    }
}

/// The functions of the right type whose addresses may reach the callee operand of `call`, in no particular order.
pub fn likely_targets(db: &dyn Db, function: Symbol, call: InstId) -> Vec<SymbolId> {
    let Some(prepared) = prepared(db, function) else { return Vec::new() };
    let Some(&callee) = prepared.body.operands(call).last() else { return Vec::new() };
    let graph = flow_graph(db, function.program(db));
    let fits = |holder: &Holder| {
        matches!(*holder, Holder::Address(it)
            if facts(db, Symbol::of(db, it)).function.as_ref().is_some_and(|it| prepared.could_call(call, &it.header)))
    };
    let first = flows::holders(prepared, function.id(db), callee).into_iter();
    // With each holder, whether it is likely to hold functions alone. Offsets confuse fields, so a search that went
    // on from every field to every other would soon reach them all.
    let mut pending: Vec<_> = first.filter_map(|it| Some((shared(db, it)?, true))).collect();
    let (mut seen, mut found) = (FxHashSet::from_iter(pending.clone()), FxHashSet::default());
    while let Some((holder, is_trusted)) = pending.pop() {
        db.unwind_if_revision_cancelled();
        let mut sources = graph.sources(holder);
        let is_trusted = match holder {
            Holder::Address(symbol) => {
                found.extend(fits(&holder).then_some(symbol));
                continue;
            }
            Holder::Field(_) if !is_trusted => continue,
            Holder::Field(_) => false,
            // It may be filled by copying a whole struct.
            Holder::Global(global, Some(offset)) if is_trusted && sources.is_empty() => {
                sources.extend(field_of(db, Symbol::of(db, global), offset));
                true
            }
            _ => is_trusted || sources.iter().any(fits),
        };
        pending
            .extend(sources.into_iter().map(|it| (it, is_trusted)).filter(|&it| seen.insert(it)));
    }
    found.into_iter().collect()
}
