//! `attrium explain`

use std::fmt::Write;
use std::path::PathBuf;

use attrium::rows::{self, ExplanationRow};
use attrium::{Effect, Function, Point, Snapshot};
use attrium_io::printable;
use clap::{Args, ValueHint};

use crate::contracts::ContractFile;
use crate::failure::{Failure, Outcome};
use crate::output::{self, FACT, FAINT, HEADING, styled};
use crate::session::{Mode, Selection, Session, heading};
use crate::source::{self, View};
use crate::subject::{Subject, Topic};
use crate::{blockers, effects, json};

const EXAMPLES: &str = "\
Examples:
  attrium explain . dot panics                      The way to a panic; also `allocates` and `blocks`
  attrium explain . peak voice captures             Whether a function keeps a pointer, and where
  attrium explain . step degree --line 40           Why a variable has its range on a line
  attrium explain module.ll @f                      Every attribute of the function
  attrium explain module.ll @f %p captures          Why a parameter is captured, or is not
  attrium explain module.ll @f ret nonnull
  attrium explain module.ll @f %i range --in body   The conditions behind a range
  attrium explain module.ll @f %sum equivalence";

/// Show why a fact holds, or what defeats it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Explain {
    /// A project's folder, a source file, or a file of LLVM IR; `-` is standard input
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    file: PathBuf,
    /// The function: a symbol, or the end of a C++ or Rust path; in a project also FILE:NAME or FILE:LINE
    #[arg(value_name = "FUNCTION")]
    function: String,
    /// An effect; or a variable, a %value or `result`, and then an attribute, `range` or `equivalence`; both are optional
    #[arg(value_name = "WHAT")]
    words: Vec<String>,
    /// Explain the range on entry to this block, not at the value's definition
    #[arg(long = "in", value_name = "BLOCK")]
    block: Option<String>,
    /// In a project, explain the range of a variable only where this line reads it
    #[arg(long, value_name = "LINE")]
    line: Option<u32>,
    /// Another file to read, for use with --link; may be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    with: Vec<PathBuf>,
    /// For an effect, take assumptions from this file [default: the project's attrium.toml]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    config: Option<PathBuf>,
    #[command(flatten)]
    mode: Mode,
    /// Do not trust `!tbaa` when finding equivalences
    #[arg(long)]
    ignore_tbaa: bool,
    /// Print one JSON object for each answer
    #[arg(long)]
    json: bool,
}

impl Explain {
    pub fn run(self) -> Result<Outcome, Failure> {
        let mut session =
            Session::open(&[vec![self.file.clone()], self.with.clone()].concat(), &self.mode)?;
        session.db.set_ignores_tbaa(self.ignore_tbaa);
        if let ([word], None, None) = (&self.words[..], &self.block, self.line)
            && let Some(effect) = Effect::from_keyword(word)
        {
            return self.explain_effect(&session, effect);
        }
        if let Some(files) = session.files() {
            if self.block.is_some() {
                return Err(Failure::new("a project has no named blocks; use `--line` instead"));
            }
            let view = View::new(&session, &files)?;
            source::explain::print(&view, &self.function, &self.words, self.line, self.json)?;
            return session.check();
        }
        if self.line.is_some() {
            return Err(Failure::new("`--line` needs a project; on IR, use `--in BLOCK`"));
        }
        let selection = Selection { functions: vec![self.function.clone()] };
        let (functions, outcome) =
            (session.select(&selection)?, session.check_selection(&selection)?);
        let (db, mut pieces) = (&**session.db, Vec::new());
        let mut last_steps = Vec::new();
        for function in functions {
            let answers = self.answers(db, function)?;
            let failed = answers.iter().filter(|answer| !answer.holds && !self.json);
            let ends = failed.filter_map(|answer| answer.steps.last());
            last_steps.extend(ends.map(|step| step.function));
            if answers.is_empty() {
                continue;
            }
            if self.json {
                pieces.push(json::lines(&answers));
                continue;
            }
            let remark = if self.mode.as_written { "  (as written)" } else { "" };
            pieces.push(format!("{}{remark}\n", heading(db, function)?));
            for answer in &answers {
                pieces.push(listing(db, function, answer)?);
            }
        }
        if pieces.is_empty() && outcome == Outcome::Success {
            return Err(Failure::new("there is nothing to explain: no attribute applies there"));
        }
        output::print_rows(pieces, self.json)?;
        blockers::note_replaceable_bodies(db, &last_steps)?;
        Ok(outcome)
    }

    fn explain_effect(&self, session: &Session, effect: Effect) -> Result<Outcome, Failure> {
        let contracts = ContractFile::find(self.config.as_deref(), &self.file, session)?;
        if let Some(files) = session.files() {
            let view = View::new(session, &files)?.under(contracts.as_ref())?;
            source::effects::print_chains(&view, &self.function, effect, self.json)?;
            return session.check();
        }
        let selection = Selection { functions: vec![self.function.clone()] };
        effects::ir::print_chains(&session.db, &session.select(&selection)?, effect, self.json)?;
        session.check_selection(&selection)
    }

    fn answers(&self, db: &Snapshot, function: Function) -> Result<Vec<ExplanationRow>, Failure> {
        let subject = Subject::parse(db, function, &self.words)?;
        let mut answers = Vec::new();
        for (position, kind) in subject.questions(db)? {
            if let Some(found) = db.explain(position, kind)? {
                answers.push(rows::attribute_explanation(db, &found)?);
            }
        }
        let Some(value) = subject.value else { return Ok(answers) };
        let point = self.point(db, function)?;
        match subject.topic {
            Some(Topic::Attribute(_)) => {}
            Some(Topic::Range) => answers.push(rows::range_explanation(db, value, point)?),
            Some(Topic::Equivalence) => answers.push(rows::equivalence_explanation(db, value)?),
            None => {
                let says_nothing_else = answers.is_empty();
                let found = [
                    rows::range_explanation(db, value, point)?,
                    rows::equivalence_explanation(db, value)?,
                ];
                answers
                    .extend(found.into_iter().filter(|answer| answer.holds || says_nothing_else));
            }
        }
        Ok(answers)
    }

    fn point(&self, db: &Snapshot, function: Function) -> Result<Point, Failure> {
        let Some(name) = &self.block else { return Ok(Point::Definition) };
        match db.block(function, name)? {
            Some(block) => Ok(Point::Block(block)),
            None => Err(Failure::new(format_args!("there is no block named `{name}`"))),
        }
    }
}

/// The steps as IR, each with its line number and a comment.
fn listing(
    db: &Snapshot,
    mut current: Function,
    answer: &ExplanationRow,
) -> attrium::Result<String> {
    let style = if answer.holds { FACT } else { HEADING };
    let mut text = format!("\n{}\n", styled(style, printable(&answer.verdict)));
    for step in &answer.steps {
        if step.function != current {
            current = step.function;
            let _ = writeln!(text, "  in {}", heading(db, current)?);
        }
        let (number, margin) = (format!("{:>6} |", step.line), styled(FAINT, "       |"));
        let source = step.source.as_ref().map(|source| format!(" ({source})")).unwrap_or_default();
        let _ = writeln!(text, "  {} {}", styled(FAINT, number), printable(&step.code));
        let _ = writeln!(text, "  {margin}   ; {}{}", printable(&step.message), printable(&source));
    }
    if let Some(suggestion) = &answer.suggestion {
        let _ = writeln!(text, "  {}: {}", styled(HEADING, "help"), printable(suggestion));
    }
    Ok(text)
}
