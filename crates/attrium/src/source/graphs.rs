//! Graphs in the terms of the source, in Graphviz's DOT language.

use std::collections::BTreeSet;

use attrium_analysis::ranges::Point;
use attrium_db::queries;
use attrium_ir::Index;
use rustc_hash::FxHashSet;

use super::debug_body::debug_body;
use super::explain::SourceExplanation;
use super::program::{Definition, Location, Program};
use super::reasons::Names;
use crate::dot::{Nodes, digraph, label};
use crate::{Function, Result, Snapshot};

const MOST_LINES: usize = 16;
/// The search for the user's functions behind one definition's calls reads no more of a library than this.
const MOST_FOLDED: usize = 2000;

impl Program<'_> {
    /// The functions that `definition` calls, each with whether a library's code stands between. Behind a library
    /// function only the user's own are listed, such as a closure that an iterator calls.
    pub(super) fn callees(
        &self,
        db: &Snapshot,
        definition: &Definition,
    ) -> Result<Vec<(Function, bool)>> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: std::collections::VecDeque<_> =
            definition.instances.iter().map(|&it| (it, false)).collect();
        while let Some((caller, is_folded)) =
            pending.pop_front().filter(|it| !it.1 || seen.len() < MOST_FOLDED)
        {
            for callee in db.callees(caller)? {
                let callee = db.linked_definition(callee)?.unwrap_or(callee);
                let is_own = self.definition_of(callee).is_some();
                if !seen.insert(callee) {
                    continue;
                }
                found.extend((is_own || !is_folded).then_some((callee, is_folded)));
                // Only what was instantiated in the user's units can name the user's functions.
                pending.extend(
                    (!is_own && self.modules.contains(&callee.module())).then_some((callee, true)),
                );
            }
        }
        Ok(found)
    }

    /// The calls below `roots`, with the facts of the user's functions. A library's function is a dashed box whose
    /// own calls are left out, and a dashed edge is a call that goes through a library.
    pub fn call_graph_dot(&self, db: &Snapshot, roots: &[Definition]) -> Result<String> {
        type Key = (String, Option<Location>);
        let key = |it: &Definition| (it.name.clone(), Some(it.location.clone()));
        let (mut nodes, mut lines) =
            (Nodes::<Key>::new(roots.iter().map(key)), vec!["rankdir=LR;".to_owned()]);
        while let Some((number, (name, location))) = nodes.pending.pop_front() {
            let all = self.definitions();
            let found = all.binary_search_by(|it| {
                (Some(&it.location), &it.name).cmp(&(location.as_ref(), &name))
            });
            let Ok(definition) = found.map(|index| &all[index]) else {
                lines.push(format!(
                    "n{number} [label={}, style=dashed];",
                    label(vec![name], MOST_LINES)
                ));
                continue;
            };
            let mut text = vec![format!("{name}  {}", definition.location)];
            match self.attributes(db, definition)? {
                Some(known) => {
                    text.extend(known.facts().iter().map(|it| format!("  {}", it.words)))
                }
                None => text.push("  not analysed".into()),
            }
            lines.push(format!("n{number} [label={}];", label(text, MOST_LINES)));
            let mut drawn = FxHashSet::default();
            for (callee, is_folded) in self.callees(db, definition)? {
                let callee = nodes.number(match self.definition_of(callee) {
                    Some(own) => key(own),
                    None => (self.name_of(db, callee)?, None),
                });
                let style = if is_folded { " [style=dashed]" } else { "" };
                lines.extend(
                    drawn.insert(callee).then(|| format!("n{number} -> n{callee}{style};")),
                );
            }
        }
        Ok(digraph("calls", &lines))
    }

    /// The chain that defeats a fact, or the places that it rests on.
    pub fn explanation_dot(&self, explanation: &SourceExplanation) -> String {
        let color = if explanation.holds { "darkgreen" } else { "firebrick" };
        let mut lines = vec![format!(
            "n0 [label={}, color={color}];",
            label(vec![explanation.verdict.clone()], MOST_LINES)
        )];
        for (number, step) in (1..).zip(&explanation.steps) {
            let mut text = Vec::new();
            if let Some(location) = &step.location {
                text.push(format!("{}  {location}", step.function));
                text.extend(self.line(location).map(|line| format!("  {}", line.trim())));
            }
            text.extend(step.folded.iter().map(|name| format!("in {name}")));
            text.push(format!("  {}", step.message));
            let style = if step.location.is_some() { "solid" } else { "dashed" };
            lines.push(format!("n{number} [label={}, style={style}];", label(text, MOST_LINES)));
            lines
                .push(format!("n{} -> n{number};", if explanation.holds { 0 } else { number - 1 }));
        }
        digraph("explanation", &lines)
    }

    /// The control flow of one instance. Each block has its source lines, each edge has what it shows of variables,
    /// and what is never reached is dashed. `None` without a valid body and debug information.
    pub fn control_flow_dot(&self, db: &Snapshot, instance: Function) -> Result<Option<String>> {
        let title = label(
            vec![db.function_name(instance)?.demangled().unwrap_or(self.name_of(db, instance)?)],
            MOST_LINES,
        );
        db.read_function(instance, |db, function| {
            let (debug, body) = (debug_body(db, function)?, queries::body(db, function)?);
            let (prepared, ranges) =
                (queries::prepared(db, function)?, queries::value_ranges(db, function)?);
            let names = Names::new(db, function);
            let style = |is_live| {
                if is_live { "" } else { ", style=dashed, color=gray50, fontcolor=gray50" }
            };
            let mut lines = vec![format!("graph [label={title}, labelloc=t, fontname=monospace];")];
            for (block, _) in body.blocks.iter() {
                let own = |inst| {
                    debug.frames(debug.place_of(inst)?).find_map(|it| self.own(&debug.location(it)))
                };
                let places: BTreeSet<_> = body.block_insts(block).filter_map(own).collect();
                let mut places = Vec::from_iter(places);
                places.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
                let line =
                    |it: &Location| format!("{it}  {}", self.line(it).unwrap_or_default().trim());
                let text = label(places.iter().map(line).collect(), MOST_LINES);
                let shape = if places.is_empty() { ", shape=point" } else { "" };
                let is_live = ranges.is_reachable(prepared, Point::Entry(block));
                lines.push(format!("b{} [label={text}{shape}{}];", block.index(), style(is_live)));
                for (to, narrowed) in ranges.edge_constraints(prepared, block) {
                    let fact = |&value| {
                        names.about(
                            value,
                            ranges.range(prepared, value, Point::Edge(block, to))?,
                            "",
                        )
                    };
                    let facts = narrowed
                        .as_ref()
                        .map_or(vec!["never".into()], |it| it.iter().filter_map(fact).collect());
                    let (text, style) = (label(facts, MOST_LINES), style(narrowed.is_some()));
                    lines.push(format!(
                        "b{} -> b{} [label={text}{style}];",
                        block.index(),
                        to.index()
                    ));
                }
            }
            Some(digraph("cfg", &lines))
        })
    }
}
