//! `attrium check`

use std::path::PathBuf;

use attrium::{Contradiction, Diagnostic, Module, Severity, Snapshot, rows};
use attrium_io::likely_cause;
use clap::{Args, ValueHint};

use crate::failure::{Failure, Outcome};
use crate::session::{MAX_DIAGNOSTICS, Mode, Session};
use crate::{json, output, progress};

/// Report every error in the text, and each written attribute that a body contradicts
#[derive(Args)]
#[command(after_help = "Examples:\n  attrium check module.ll\n  attrium check --link a.ll b.ll")]
pub struct Check {
    /// LLVM IR, as text or bitcode; `-` is standard input
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Also check that the files' declarations and definitions agree
    #[arg(long)]
    link: bool,
    /// Print one JSON object for each diagnostic, on standard output
    #[arg(long)]
    json: bool,
    /// The most diagnostics to show for one file
    #[arg(long, value_name = "N", default_value_t = MAX_DIAGNOSTICS, conflicts_with = "json")]
    max_diagnostics: usize,
}

impl Check {
    pub fn run(self) -> Result<Outcome, Failure> {
        let session = Session::open_ir(&self.files, &Mode { link: self.link, ..Mode::default() })?;
        let mut outcome = Outcome::Success;
        for &module in &session.modules {
            let diagnostics = progress::show("Checking", || diagnostics(&session.db, module))?;
            outcome = outcome.max(match self.json {
                true => print_json(&session.db, module, &diagnostics)?,
                false => session.report(module, diagnostics, self.max_diagnostics)?,
            });
        }
        Ok(outcome)
    }
}

/// The problems in the text, and the written attributes that a body contradicts.
pub fn diagnostics(db: &Snapshot, module: Module) -> attrium::Result<Vec<Diagnostic>> {
    let mut diagnostics = db.diagnostics(module)?;
    let contradictions = db.map_functions(&db.functions(module)?, |db, function| {
        let warning = |found: Contradiction| {
            Ok(Diagnostic::warning(db.instruction_range(found.instruction)?, found.message))
        };
        db.contradicted_attributes(function)?
            .into_iter()
            .map(warning)
            .collect::<attrium::Result<Vec<_>>>()
    })?;
    diagnostics.extend(contradictions.into_iter().flatten());
    diagnostics.sort_by_key(|diagnostic| diagnostic.range.start);
    Ok(diagnostics)
}

fn print_json(
    db: &Snapshot,
    module: Module,
    diagnostics: &[Diagnostic],
) -> Result<Outcome, Failure> {
    let (file, text) = (db.module_name(module)?, db.text(module)?);
    let is_error = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error;
    // One error that names the cause stands for all that follow from it.
    let cause = diagnostics.iter().find(|it| is_error(it)).and_then(|first| {
        let mut error = first.clone();
        error.message = format!("the file {}", likely_cause(file, &text)?);
        Some([error])
    });
    let rows = rows::diagnostics(db, module, cause.as_ref().map_or(diagnostics, |cause| cause))?;
    output::print_rows([json::lines(&rows)], true)?;
    Ok(if diagnostics.iter().any(is_error) { Outcome::Faulty } else { Outcome::Success })
}
