//! `attrium check`

use std::io::Write;
use std::path::PathBuf;

use attrium::Severity;
use clap::{Args, ValueHint};
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::output;
use crate::report::Locator;
use crate::session::{MAX_DIAGNOSTICS, Mode, Session};

/// Report every error and warning in the text
#[derive(Args)]
#[command(after_help = "Examples:\n  attrium check module.ll\n  attrium check --link a.ll b.ll")]
pub struct Check {
    /// Textual LLVM IR; `-` is standard input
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
        let session = Session::open(&self.files, Mode { link: self.link, ..Mode::default() })?;
        if !self.json {
            return session.check_up_to(self.max_diagnostics);
        }
        let mut outcome = Outcome::Success;
        for &module in &session.modules {
            let (file, text) = (session.db.module_name(module)?, session.db.text(module)?);
            let (diagnostics, mut locator) = (session.diagnostics(module)?, Locator::new(&text));
            output::to_stdout(|out| {
                for diagnostic in diagnostics {
                    let is_error = diagnostic.severity == Severity::Error;
                    outcome = if is_error { Outcome::Faulty } else { outcome };
                    let severity = if is_error { "error" } else { "warning" };
                    let (line, column) = locator.line_and_column(diagnostic.range.start);
                    let message = diagnostic.message;
                    let row = json!({"file": file, "line": line, "column": column, "severity": severity, "message": message});
                    writeln!(out, "{row}")?;
                }
                Ok(())
            })?;
        }
        Ok(outcome)
    }
}
