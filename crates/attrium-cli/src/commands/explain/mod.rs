//! `attrium explain`

use std::fmt::Write;
use std::ops::Range;
use std::path::PathBuf;

use attrium::{ColumnUnit, Explanation, Function, Instruction, Point, Snapshot, Value};
use clap::{Args, ValueHint};
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::output::{self, FACT, FAINT, HEADING, printable, styled};
use crate::session::{Mode, Selection, Session, heading};
use crate::subject::{Subject, Topic};

const EXAMPLES: &str = "\
Examples:
  attrium explain module.ll @f                      Every attribute of the function
  attrium explain module.ll @f %p captures          Why a parameter is captured, or is not
  attrium explain module.ll @f ret nonnull
  attrium explain module.ll @f %i range --in body   The conditions behind a range
  attrium explain module.ll @f %sum equivalence";

const LONGEST_QUOTE: usize = 160;

/// Show why a fact holds, or what defeats it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    /// Textual LLVM IR; `-` is standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// The function, mangled or not
    #[arg(value_name = "@FUNCTION")]
    function: String,
    /// A %value or `ret`, and then an attribute, `range` or `equivalence`; both are optional
    #[arg(value_name = "WHAT")]
    words: Vec<String>,
    /// Explain the range on entry to this block, not at the value's definition
    #[arg(long = "in", value_name = "BLOCK")]
    block: Option<String>,
    /// Another file to read, for use with --link; may be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    with: Vec<PathBuf>,
    #[command(flatten)]
    mode: Mode,
    /// Do not trust `!tbaa` when finding equivalences
    #[arg(long)]
    ignore_tbaa: bool,
    /// Print one JSON object for each answer
    #[arg(long)]
    json: bool,
}

/// An explanation of any kind, ready to print.
struct Answer {
    topic: String,
    verdict: String,
    holds: bool,
    steps: Vec<Line>,
    suggestion: Option<String>,
}

struct Line {
    function: Function,
    instruction: Option<Instruction>,
    message: String,
}

impl Explain {
    pub fn run(self) -> Result<Outcome, Failure> {
        let mut session =
            Session::open(&[vec![self.file.clone()], self.with.clone()].concat(), self.mode)?;
        session.db.set_ignores_tbaa(self.ignore_tbaa);
        let (functions, outcome) =
            session.select(&Selection { functions: vec![self.function.clone()] })?;
        let (db, mut pieces) = (&**session.db, Vec::new());
        for function in functions {
            let remark = if self.mode.as_written { "  (as written)" } else { "" };
            pieces.extend((!self.json).then_some(format!("{}{remark}\n", heading(db, function)?)));
            for answer in self.answers(db, function)? {
                pieces.push(if self.json {
                    answer.json(db, function)?
                } else {
                    answer.listing(db, function)?
                });
            }
        }
        output::print_rows(pieces, self.json)?;
        Ok(outcome)
    }

    fn answers(&self, db: &Snapshot, function: Function) -> Result<Vec<Answer>, Failure> {
        let subject = Subject::parse(db, function, &self.words)?;
        let mut answers = Vec::new();
        for (position, kind) in subject.questions(db)? {
            answers.extend(
                db.explain(position, kind)?
                    .map(|found| Answer::of_attribute(db, found))
                    .transpose()?,
            );
        }
        let Some(value) = subject.value else { return Ok(answers) };
        let point =
            match &self.block {
                None => Point::Definition,
                Some(name) => Point::Block(db.block(function, name)?.ok_or_else(|| {
                    Failure::new(format_args!("there is no block named `{name}`"))
                })?),
            };
        match subject.topic {
            Some(Topic::Attribute(_)) => {}
            Some(Topic::Range) => answers.push(Answer::of_range(db, value, point)?),
            Some(Topic::Equivalence) => answers.push(Answer::of_equivalence(db, value)?),
            None => {
                let says_nothing_else = answers.is_empty();
                let found =
                    [Answer::of_range(db, value, point)?, Answer::of_equivalence(db, value)?];
                answers
                    .extend(found.into_iter().filter(|answer| answer.holds || says_nothing_else));
            }
        }
        Ok(answers)
    }
}

impl Answer {
    fn of_attribute(db: &Snapshot, found: Explanation) -> attrium::Result<Self> {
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

    fn of_range(db: &Snapshot, value: Value, point: Point) -> attrium::Result<Self> {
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

    fn of_equivalence(db: &Snapshot, value: Value) -> attrium::Result<Self> {
        let (name, function, mut steps) = (db.value_name(value)?, value.function(), Vec::new());
        for link in db.explain_equivalence(value)? {
            let message = format!("equals {}: {}", db.leader_text(&link.leader)?, link.reason);
            steps.push(Line { function, instruction: link.value.instruction(), message });
            for (instruction, message) in [
                (link.write, "this wrote what is loaded"),
                (link.condition, "the outcome of this is known there"),
            ] {
                steps.extend(instruction.is_some().then(|| Line {
                    function,
                    instruction,
                    message: message.into(),
                }));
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
    fn listing(&self, db: &Snapshot, mut current: Function) -> attrium::Result<String> {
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

    fn json(&self, db: &Snapshot, function: Function) -> attrium::Result<String> {
        let step = |step: &Line| {
            let ((line, code), function) = (step.quote(db)?, db.function_name(step.function)?);
            Ok(
                json!({"function": function.as_str(), "line": line, "code": code, "message": step.message, "source": step.source(db)?}),
            )
        };
        let steps = self.steps.iter().map(step).collect::<attrium::Result<Vec<_>>>()?;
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
    /// The line number, from one, and the instruction or the first line of the header.
    fn quote(&self, db: &Snapshot) -> attrium::Result<(u32, String)> {
        let module = self.function.module();
        let Range { start, end } = self
            .instruction
            .map_or_else(|| db.function_range(self.function), |inst| db.instruction_range(inst))?;
        let text = db.text_in(module, start..end)?;
        let text = if self.instruction.is_some() {
            &text
        } else {
            text.lines().next().unwrap_or_default()
        };
        let mut code = text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        if code.len() > LONGEST_QUOTE {
            code.replace_range(code.floor_char_boundary(LONGEST_QUOTE).., " ...");
        }
        Ok((db.line_column(module, start, ColumnUnit::Utf8)?.line + 1, code))
    }

    fn source(&self, db: &Snapshot) -> attrium::Result<Option<String>> {
        let location =
            self.instruction.map(|instruction| db.source_location(instruction)).transpose()?;
        Ok(location.flatten().map(|location| location.to_string()))
    }
}
