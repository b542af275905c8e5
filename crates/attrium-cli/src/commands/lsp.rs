//! `attrium lsp`

use std::path::{Path, PathBuf};

use attrium_io::Log;
use clap::Args;

use crate::failure::{Failure, Outcome};

/// Run a language server on standard input and output
#[derive(Args)]
#[command(after_help = "An editor starts this; docs/editors.md has the set-up and the settings.")]
pub struct Lsp {
    /// Write the session's text, edits and questions to FILE, for `attrium replay`; an earlier
    /// recording moves to FILE.1, FILE.2 and so on
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Some editors add this to every server's command; it is the only transport
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn run(self) -> Result<Outcome, Failure> {
        let recording = self.record.as_deref().map(create_recording).transpose()?;
        Ok(match attrium_lsp::serve(recording) {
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
