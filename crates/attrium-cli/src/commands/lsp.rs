//! `attrium lsp`

use std::path::{Path, PathBuf};

use attrium_io::Log;
use attrium_lsp::Languages;
use clap::{Args, ValueEnum};

use crate::failure::{Failure, Outcome};

/// Run a language server on standard input and output
#[derive(Args)]
#[command(after_help = "An editor starts this; docs/editors.md has the set-up and the settings.")]
pub struct Lsp {
    /// Write the session's text, edits and questions to FILE, for `attrium replay`; an earlier
    /// recording moves to FILE.1, FILE.2 and so on
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Announce only the features for IR, or only those for C, C++ and Rust, so that the editor leaves
    /// navigation and completion there to clangd or rust-analyzer
    #[arg(long, value_name = "LANGUAGES")]
    only: Option<Only>,
    /// Some editors add this to every server's command; it is the only transport
    #[arg(long, hide = true)]
    stdio: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Only {
    Ir,
    Source,
}

impl Lsp {
    pub fn run(self) -> Result<Outcome, Failure> {
        let recording = self.record.as_deref().map(create_recording).transpose()?;
        let languages = match self.only {
            None => Languages::All,
            Some(Only::Ir) => Languages::Ir,
            Some(Only::Source) => Languages::Source,
        };
        Ok(match attrium_lsp::serve(languages, recording) {
            attrium_lsp::Exit::AfterShutdown => Outcome::Success,
            attrium_lsp::Exit::WithoutShutdown => Outcome::Faulty,
        })
    }
}

fn create_recording(path: &Path) -> Result<Log, Failure> {
    let log = Log::create(path, "attrium-recording");
    match log.map_err(|error| Failure::cannot_write(path, error))? {
        log if attrium_io::is_standard_output(log.file()) => {
            Err(Failure::cannot_write(path, "standard output carries the protocol"))
        }
        log => Ok(log),
    }
}
