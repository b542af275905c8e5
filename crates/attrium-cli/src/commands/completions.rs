//! `attrium completions`

use std::io::Write;

use clap::Args;
use clap_complete::Shell;

use crate::failure::{Failure, Outcome};
use crate::output;

/// Print a completion script for a shell
#[derive(Args)]
#[command(
    after_help = "Example:\n  attrium completions bash > ~/.local/share/bash-completion/completions/attrium"
)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut interface: clap::Command) -> Result<Outcome, Failure> {
        // The generator panics if a write fails, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut interface, "attrium", &mut script);
        output::to_stdout(|out| Ok(out.write_all(&script)?))?;
        Ok(Outcome::Success)
    }
}
