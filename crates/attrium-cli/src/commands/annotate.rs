//! `attrium annotate`

use std::path::{Path, PathBuf};

use attrium::LlvmGeneration;
use clap::{Args, ValueHint};

use crate::failure::{Failure, Outcome};
use crate::session::{MAX_DIAGNOSTICS, Mode, Session};
use crate::{output, progress, report};

const EXAMPLES: &str = "\
Examples:
  attrium annotate module.ll -o module.ll
  attrium annotate module.ll --llvm 14
  attrium annotate --link main.ll library.ll     Annotate main.ll with what library.ll proves";

/// Print the module with the deduced attributes added to its definitions
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Annotate {
    /// LLVM IR, as text or bitcode; `-` is standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// The files to link it with, which are not changed
    #[arg(value_name = "OTHER", requires = "link", value_hint = ValueHint::FilePath)]
    others: Vec<PathBuf>,
    /// Give each declaration the facts of its definition in another of the files
    #[arg(long)]
    link: bool,
    /// Write to this file instead of printing; it may be FILE
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Spell attributes for this LLVM version [default: that of the input]
    #[arg(long, value_name = "VERSION", value_parser = clap::value_parser!(u32).range(14..))]
    llvm: Option<u32>,
}

impl Annotate {
    pub fn run(mut self) -> Result<Outcome, Failure> {
        let output = self.output.filter(|path| path != Path::new("-"));
        if let Some(output) = &output
            && let Some(other) = self.others.iter().find(|it| attrium_io::is_same_file(it, output))
        {
            let reason = format_args!(
                "it is the linked input {}, and only the first file is annotated",
                other.display()
            );
            return Err(Failure::cannot_write(output, reason));
        }
        if let Some(output) = &output
            && attrium_io::is_same_file(&self.file, output)
            && attrium_io::is_bitcode_file(output)
        {
            return Err(Failure::cannot_write(output, "it is bitcode, and the output is text"));
        }
        self.others.insert(0, self.file);
        let mut session =
            Session::open_ir(&self.others, &Mode { link: self.link, ..Mode::default() })?;
        let (db, module) = (&session.db, session.modules[0]);
        for &module in &session.modules {
            let diagnostics = progress::show("Checking", || super::check::diagnostics(db, module))?;
            if session.report(module, diagnostics, MAX_DIAGNOSTICS)? == Outcome::Faulty {
                return Ok(Outcome::Faulty);
            }
        }
        if session.lossy.contains(&module) {
            let (name, text) = (db.module_name(module)?, db.text(module)?);
            let (line, _) =
                report::Locator::new(&text).line_and_column(text.find('\u{FFFD}').unwrap_or(0));
            report::error(&format!(
                "{name}:{line} has bytes that are not valid UTF-8 and could not be written back; convert the file to UTF-8"
            ));
            return Ok(Outcome::Faulty);
        }
        let generation = match self.llvm {
            Some(major) => LlvmGeneration::of_version(major),
            None => db.llvm_generation(module)?,
        };
        progress::show("Analysing", || session.db.annotate(module, generation))?;
        let text = session.db.text(module)?;
        match output {
            Some(path) => output::write_file(&path, text.as_bytes())?,
            None => output::print_all([text])?,
        }
        Ok(Outcome::Success)
    }
}
