//! `attrium verify`

use std::path::PathBuf;

use attrium_project::Project;
use clap::{Args, ValueEnum, ValueHint};

use crate::contracts::ContractFile;
use crate::failure::{Failure, Outcome};
use crate::project::BuildOptions;
use crate::session::{Mode, Session};
use crate::source::View;
use crate::verify::{Findings, json, sarif, text};
use crate::{output, progress, report};

const EXAMPLES: &str = "\
Examples:
  attrium verify .
  attrium verify . --features simd --target thumbv7em-none-eabihf
  attrium verify . --format sarif > attrium.sarif

attrium.toml:
  version = 1

  [[require]]
  functions = [\"kernels::audio::*\"]
  never = [\"allocates\", \"blocks\", \"panics\"]";

/// Check the contracts in attrium.toml, and exit with status 1 unless all are proved
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    /// A project's folder, or a source file
    #[arg(default_value = ".", value_hint = ValueHint::AnyPath)]
    project: PathBuf,
    /// The contracts [default: the project's attrium.toml]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    config: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    build: BuildOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// In rustc's style, on standard error
    Text,
    /// One object a line
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl Verify {
    pub fn run(self) -> Result<Outcome, Failure> {
        if self.project.is_file() && !Project::is_project(&self.project) {
            let path = self.project.display();
            return Err(Failure::new(format_args!(
                "`verify` needs a project or a source file, and {path} is neither"
            )));
        }
        // A mistake in the contracts shows before the build.
        let first = self
            .config
            .clone()
            .or(Some(ContractFile::beside(&self.project)).filter(|it| it.exists()));
        let early = first.as_deref().map(ContractFile::read).transpose()?;
        let mode = Mode { build: self.build.clone(), ..Mode::default() };
        let session = Session::open(std::slice::from_ref(&self.project), &mode)?;
        let late = || ContractFile::find(None, &self.project, &session).transpose();
        let Some(file) = early.map(Ok).or_else(late).transpose()? else {
            let path = ContractFile::beside(&self.project);
            report::error(&format!(
                "there is no {}; `attrium verify --help` shows one",
                path.display()
            ));
            return Ok(Outcome::Faulty);
        };
        if !file.contracts.has_requirements() {
            report::error(&format!(
                "{} has no `[[require]]`, so nothing would be checked",
                file.path.display()
            ));
            return Ok(Outcome::Faulty);
        }

        let files = session.files().expect("it is a project");
        let view = View::new(&session, &files)?.under(Some(&file))?;
        let findings = Findings {
            verification: progress::show("Verifying", || view.program.verify(&session.db))?,
            program: &view.program,
            root: session.project.as_ref().expect("it is a project").root(),
            file: &file,
            is_built: session.check()? == Outcome::Success,
        };
        match if self.json { Format::Json } else { self.format } {
            Format::Text => text::print(&findings),
            Format::Json => output::print_rows([json::render(&findings)], true)?,
            Format::Sarif => output::print_rows([sarif::render(&findings)], true)?,
        }
        text::print_summary(&findings);
        Ok(if findings.has_passed() { Outcome::Success } else { Outcome::Faulty })
    }
}
