//! Explanations of attributes, ranges and equivalences, in one form for printing.

use std::fmt::Write;

use attrium::{ColumnUnit, Explanation, Function, Instruction, Point, Snapshot, Value};
use attrium_io::printable;
use serde_json::json;

use crate::output::{FACT, FAINT, HEADING, styled};
use crate::session::heading;

const LONGEST_QUOTE: usize = 160;

pub struct Answer {
    topic: String,
    verdict: String,
    pub holds: bool,
    steps: Vec<Line>,
    suggestion: Option<String>,
}

struct Line {
    function: Function,
    instruction: Option<Instruction>,
    message: String,
}

impl Answer {
    pub fn of_attribute(db: &Snapshot, found: Explanation) -> attrium::Result<Self> {
        let verdict = db.verdict(&found)?;
        let steps = found.steps.into_iter().map(|step| Line {
            function: step.function,
            instruction: step.instruction,
            message: step.message,
        });
        Ok(Self {
            topic: found.attribute.to_string(),
            verdict,
            holds: found.holds,
            steps: steps.collect(),
            suggestion: found.suggestion,
        })
    }

    pub fn of_range(db: &Snapshot, value: Value, point: Point) -> attrium::Result<Self> {
        let (constraint, name, function) =
            (db.constraint(value, point)?, db.value_name(value)?, value.function());
        let holds = !constraint.is_unknown();
        let verdict =
            if holds { constraint.about(name) } else { format!("{name} may be any value") };
        let reasons = db.explain_constraint(value, point)?.into_iter();
        let steps = reasons.map(|reason| Line {
            function,
            instruction: reason.instruction,
            message: reason.message,
        });
        Ok(Self { topic: "range".into(), verdict, holds, steps: steps.collect(), suggestion: None })
    }

    pub fn of_equivalence(db: &Snapshot, value: Value) -> attrium::Result<Self> {
        let (name, function, mut steps) = (db.value_name(value)?, value.function(), Vec::new());
        for link in db.explain_equivalence(value)? {
            let message = format!("equals {}: {}", db.leader_text(&link.leader)?, link.reason);
            steps.push(Line { function, instruction: link.value.instruction(), message });
            for (instruction, message) in [
                (link.write, "this wrote what is loaded"),
                (link.condition, "the outcome of this is known there"),
            ] {
                if instruction.is_some() {
                    steps.push(Line { function, instruction, message: message.into() });
                }
            }
        }
        let found = db.equivalence(value)?;
        let verdict = match &found {
            Some(found) => {
                let caveat =
                    if found.leader_may_be_poison { ", unless that is poison" } else { "" };
                format!("{name} equals {}{caveat}", db.leader_text(&found.leader)?)
            }
            None => format!("{name} is not known to equal an earlier value"),
        };
        Ok(Self {
            topic: "equivalence".into(),
            verdict,
            holds: found.is_some(),
            steps,
            suggestion: None,
        })
    }

    /// The steps as IR, each with its line number and a comment.
    pub fn listing(&self, db: &Snapshot, mut current: Function) -> attrium::Result<String> {
        let mut text = format!(
            "\n{}\n",
            styled(if self.holds { FACT } else { HEADING }, printable(&self.verdict))
        );
        for step in &self.steps {
            if step.function != current {
                current = step.function;
                let _ = writeln!(text, "  in {}", heading(db, current)?);
            }
            let (line, code) = step.quote(db)?;
            let source = step.source(db)?.map(|source| format!(" ({source})")).unwrap_or_default();
            let _ = writeln!(
                text,
                "  {} {}",
                styled(FAINT, format_args!("{line:>6} |")),
                printable(&code)
            );
            let _ = writeln!(
                text,
                "  {}   ; {}{}",
                styled(FAINT, "       |"),
                printable(&step.message),
                printable(&source)
            );
        }
        if let Some(suggestion) = &self.suggestion {
            let _ = writeln!(text, "  {}: {}", styled(HEADING, "help"), printable(suggestion));
        }
        Ok(text)
    }

    pub fn json(&self, db: &Snapshot, function: Function) -> attrium::Result<String> {
        let steps =
            self.steps.iter().map(|step| step.json(db)).collect::<attrium::Result<Vec<_>>>()?;
        let row = json!({
            "function": db.function_name(function)?.as_str(),
            "topic": self.topic,
            "holds": self.holds,
            "verdict": self.verdict,
            "steps": steps,
            "suggestion": self.suggestion,
            "as_written": db.is_as_written(),
        });
        Ok(format!("{row}\n"))
    }
}

impl Line {
    fn json(&self, db: &Snapshot) -> attrium::Result<serde_json::Value> {
        let (line, code) = self.quote(db)?;
        Ok(json!({
            "function": db.function_name(self.function)?.as_str(),
            "line": line,
            "code": code,
            "message": self.message,
            "source": self.source(db)?,
        }))
    }

    /// The line number, from one, and the instruction or the first line of the header.
    fn quote(&self, db: &Snapshot) -> attrium::Result<(u32, String)> {
        let module = self.function.module();
        let (range, most_lines) = match self.instruction {
            Some(instruction) => (db.instruction_range(instruction)?, usize::MAX),
            None => (db.function_range(self.function)?, 1),
        };
        let text = db.text_in(module, range.clone())?;
        let mut code = text.lines().take(most_lines).map(str::trim).collect::<Vec<_>>().join(" ");
        if code.len() > LONGEST_QUOTE {
            code.replace_range(code.floor_char_boundary(LONGEST_QUOTE).., " ...");
        }
        Ok((db.line_column(module, range.start, ColumnUnit::Utf8)?.line + 1, code))
    }

    fn source(&self, db: &Snapshot) -> attrium::Result<Option<String>> {
        let Some(instruction) = self.instruction else { return Ok(None) };
        Ok(db.source_location(instruction)?.map(|location| location.to_string()))
    }
}
