//! A function's CFG in Graphviz's DOT language, with what each edge proves.

use std::fmt::Write;

use attrium_analysis::ids;
use attrium_analysis::ranges::Point;
use attrium_ir::{BlockId, Index, Op};

use super::explain::Wording;
use crate::dot::{LONGEST_LINE, label};
use crate::{Function, Result, Snapshot};

const MOST_LINES_IN_A_BLOCK: usize = 24;
const MOST_LINES_ON_AN_EDGE: usize = 6;

impl Wording<'_> {
    fn block_lines(self, block: BlockId) -> Vec<String> {
        let solved = self.solved;
        let is_reachable = solved.ranges.is_reachable(solved.prepared, Point::Entry(block));
        let heading =
            format!("{}:{}", self.block(block), if is_reachable { "" } else { " unreachable" });
        let instructions = solved.written.block_insts(block).map(|inst| {
            let text = self.written_instruction(inst);
            let kept = &text[..text.floor_char_boundary(LONGEST_LINE)];
            let mut line = format!("  {kept}{}", if kept.len() < text.len() { " ..." } else { "" });
            let value = ids::Value::Inst(solved.prepared.promoted(inst));
            let constraint = solved.constraint(
                value,
                attrium_analysis::ranges::definition_point(&solved.prepared.body, value),
            );
            if is_reachable
                && !constraint.is_unknown()
                && solved.written.insts[inst].ty.int_bits().is_some()
            {
                write!(line, "  ; {constraint}").expect("strings take any text");
            }
            line
        });
        [heading].into_iter().chain(instructions).collect()
    }

    fn edge_lines(self, from: BlockId, to: BlockId, narrowed: &[ids::Value]) -> Vec<String> {
        let body = &self.solved.prepared.body;
        let is_condition = |value| matches!(body.definition(value), Some((Op::ICmp(_), _)));
        let shown = narrowed.iter().filter(|&&value| !is_condition(value)).filter_map(|&value| {
            let constraint = self.solved.constraint(value, Point::Edge(from, to));
            Some(constraint.about(self.value(value)?)).filter(|_| !constraint.is_unknown())
        });
        let outcome = match (body.insts[body.terminator(from)].op, body.successors(from)) {
            (Op::Branch, &[yes, no]) if yes != no => Some((to == yes).to_string()),
            (Op::Switch, &[default, ..]) if to == default => Some("default".into()),
            _ => None,
        };
        outcome.into_iter().chain(shown).collect()
    }
}

impl Snapshot {
    /// The function's control-flow graph in Graphviz's DOT language. Each edge lists the constraints
    /// that taking it adds, and what is never reached is dashed. `None` without a valid body.
    pub fn control_flow_dot(&self, function: Function) -> Result<Option<String>> {
        let owner = self.function_version(function)?;
        let Some(solved) = self.solved(owner)? else { return Ok(None) };
        let wording = Wording { solved, text: self.current_body_text(owner)? };
        let title = label(vec![self.function_name(function)?.readable()], MOST_LINES_ON_AN_EDGE);
        let mut lines = vec![
            "digraph cfg {".to_owned(),
            format!("  graph [label={title}, labelloc=t, fontname=monospace];"),
            "  node [shape=box, fontname=monospace];".to_owned(),
            "  edge [fontname=monospace];".to_owned(),
        ];
        let style = |is_reachable| {
            if is_reachable { "" } else { ", style=dashed, color=gray50, fontcolor=gray50" }
        };
        for (block, _) in solved.written.blocks.iter() {
            let text = label(wording.block_lines(block), MOST_LINES_IN_A_BLOCK);
            let is_reachable = solved.ranges.is_reachable(solved.prepared, Point::Entry(block));
            lines.push(format!("  b{} [label={text}{}];", block.index(), style(is_reachable)));
            for (to, narrowed) in solved.ranges.edge_constraints(solved.prepared, block) {
                let facts = narrowed.as_ref().map_or_else(
                    || vec!["never".into()],
                    |values| wording.edge_lines(block, to, values),
                );
                let text = label(facts, MOST_LINES_ON_AN_EDGE);
                lines.push(format!(
                    "  b{} -> b{} [label={text}{}];",
                    block.index(),
                    to.index(),
                    style(narrowed.is_some())
                ));
            }
        }
        Ok(Some(lines.join("\n") + "\n}\n"))
    }
}
