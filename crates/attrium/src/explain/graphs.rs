//! The call graph with its facts, and what one answer depends on, in Graphviz's DOT language.

use attrium_db::queries::prepared;

use crate::dot::{Nodes, digraph, label};
use crate::{AttributeKind, Explanation, Function, Position, Result, Snapshot, Step};

const MOST_LINES: usize = 16;
/// A fact can rest on most of a module. Past this many, facts are drawn but not followed.
const MOST_FACTS: usize = 100;

impl Snapshot {
    /// The functions that `function` may call, in the order of its calls: aliases and links are
    /// followed, and so are indirect calls whose targets are known. Intrinsics are left out.
    pub fn callees(&self, function: Function) -> Result<Vec<Function>> {
        let Some(prepared) = self.read_function(function, prepared)? else { return Ok(Vec::new()) };
        let targets =
            prepared.body.calls.iter().flat_map(|(call, _)| prepared.call(call).all_targets());
        let callees =
            targets.filter(|target| !self.db.state().node(target.symbol).name.starts_with("llvm."));
        let mut nodes =
            Nodes::new(callees.filter_map(|target| self.function_handle(target.symbol)));
        Ok(nodes.pending.drain(..).map(|(_, callee)| callee).collect())
    }

    /// The call graph below `roots` in Graphviz's DOT language, with each function's attributes.
    /// Declarations are dashed.
    pub fn call_graph_dot(&self, roots: &[Function]) -> Result<String> {
        let mut nodes = Nodes::new(roots.iter().copied());
        // The boxes are wide and low, so siblings are best stacked.
        let mut lines = vec!["rankdir=LR;".to_owned()];
        while let Some((number, function)) = nodes.pending.pop_front() {
            let text = label(self.attribute_lines(function)?, MOST_LINES);
            let style = if self.is_definition(function)? { "solid" } else { "dashed" };
            lines.push(format!("n{number} [label={text}, style={style}];"));
            for callee in self.callees(function)? {
                lines.push(format!("n{number} -> n{};", nodes.number(callee)));
            }
        }
        Ok(digraph("calls", &lines))
    }

    /// What one answer depends on, in Graphviz's DOT language: the chain that defeats a fact, or the
    /// callees' facts that it rests on, and theirs. `None` if the attribute does not apply there.
    pub fn explanation_dot(
        &self,
        position: Position,
        attribute: AttributeKind,
    ) -> Result<Option<String>> {
        let Some(root) = self.explain(position, attribute)? else { return Ok(None) };
        let lines = if root.holds { self.support_lines(&root)? } else { self.chain_lines(&root)? };
        Ok(Some(digraph("explanation", &lines)))
    }

    fn chain_lines(&self, failure: &Explanation) -> Result<Vec<String>> {
        let mut lines = vec![format!(
            "n0 [label={}, color=firebrick];",
            label(self.fact_lines(failure)?, MOST_LINES)
        )];
        for (number, step) in (1..).zip(&failure.steps) {
            let mut text = vec![format!("in {}", self.function_name(step.function)?.readable())];
            text.extend(self.step_lines(step)?);
            lines.push(format!("n{number} [label={}];", label(text, MOST_LINES)));
            lines.push(format!("n{} -> n{number};", number - 1));
        }
        Ok(lines)
    }

    fn support_lines(&self, root: &Explanation) -> Result<Vec<String>> {
        let (mut nodes, mut lines) = (Nodes::new([(root.position, root.attribute)]), Vec::new());
        while let Some((number, (position, attribute))) = nodes.pending.pop_front() {
            let Some(found) = self.explain(position, attribute)? else { continue };
            let mut text = self.fact_lines(&found)?;
            let mut drawn = Vec::new();
            for step in found.steps.iter().filter(|_| found.holds && number < MOST_FACTS) {
                match step.depends_on {
                    Some((position, attribute))
                        if self.applicable_attributes(position)?.contains(&attribute) =>
                    {
                        drawn.push(nodes.number((position, attribute)));
                    }
                    _ => text.extend(self.step_lines(step)?),
                }
            }
            drawn.sort_unstable();
            drawn.dedup();
            let color = if found.holds { "darkgreen" } else { "gray50" };
            lines.push(format!("n{number} [label={}, color={color}];", label(text, MOST_LINES)));
            lines.extend(drawn.into_iter().map(|callee| format!("n{number} -> n{callee};")));
        }
        Ok(lines)
    }

    fn attribute_lines(&self, function: Function) -> Result<Vec<String>> {
        let attrs = self.deduce_attrs(function)?;
        let names = self.parameter_names(function)?.into_iter().map(|name| format!("{name}: "));
        let own = [(String::new(), attrs.function()), ("result: ".to_owned(), attrs.result())];
        let mut lines = vec![self.function_name(function)?.readable()];
        for (place, set) in own.into_iter().chain(names.zip(attrs.parameters())) {
            if !set.is_empty() {
                lines.push(format!("  {place}{set}"));
            }
        }
        Ok(lines)
    }

    fn fact_lines(&self, found: &Explanation) -> Result<Vec<String>> {
        Ok(vec![self.function_name(found.position.function())?.readable(), self.verdict(found)?])
    }

    fn step_lines(&self, step: &Step) -> Result<Vec<String>> {
        let Some(instruction) = step.instruction else {
            return Ok(vec![format!("  {}", step.message)]);
        };
        let text = self.text_in(step.function.module(), self.instruction_range(instruction)?)?;
        Ok(vec![
            format!("  {}", text.split_whitespace().collect::<Vec<_>>().join(" ")),
            format!("    ; {}", step.message),
        ])
    }
}
