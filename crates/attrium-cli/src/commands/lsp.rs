//! `attrium lsp`

use std::fs::File;
use std::path::PathBuf;

use clap::Args;

use crate::failure::{Failure, Outcome};

/// Run a language server on standard input and output
#[derive(Args)]
#[command(after_help = "An editor starts this; docs/editors.md has the set-up and the settings.")]
pub struct Lsp {
    /// Write the session's text, edits and questions to FILE, for `attrium replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Some editors add this to every server's command; it is the only transport
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn run(self) -> Result<Outcome, Failure> {
        let create = |path: PathBuf| {
            File::create(&path).map_err(|error| {
                Failure::new(format_args!("cannot write {}: {error}", path.display()))
            })
        };
        Ok(crate::lsp::serve(self.record.map(create).transpose()?))
    }
}
