//! `attrium completions`

use std::io::Write;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::failure::{Failure, Outcome};
use crate::{Cli, output};

/// Print a completion script for a shell
#[derive(Args)]
#[command(
    after_help = "Example:\n  attrium completions bash > ~/.local/share/bash-completion/completions/attrium"
)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Outcome, Failure> {
        // The generator panics if a write fails, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "attrium", &mut script);
        output::to_stdout(|out| Ok(out.write_all(&script)?))?;
        Ok(Outcome::Success)
    }
}
