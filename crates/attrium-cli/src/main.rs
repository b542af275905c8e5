//! The `attrium` command.

mod blockers;
mod commands;
mod contracts;
mod coverage;
mod effects;
mod failure;
mod json;
mod output;
mod progress;
mod project;
mod report;
mod session;
mod source;
mod subject;
mod verify;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::commands::Command;
use crate::failure::{Failure, Outcome};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  attrium effects .                        Show what may allocate, block or panic
  attrium verify                           Check the contracts in attrium.toml
  attrium attrs .                          Show what a C, C++ or Rust project's functions do
  attrium attrs module.ll                  Show what every function's attributes are
  attrium annotate module.ll -o out.ll     Write them into the module
  attrium check module.ll                  Report every error in the text
  clang -S -emit-llvm -o - a.c | attrium attrs -

Exit status: 0 on success, 1 if the input has errors, 2 on a usage or I/O error.";

/// Deduces attributes, value ranges and equivalences from LLVM IR, or from a C, C++ or Rust project.
#[derive(Parser)]
#[command(name = "attrium", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use; the output is the same for any number [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", display_order = 100)]
    jobs: Option<NonZeroUsize>,
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Faulty) => ExitCode::from(1),
        Err(failure) => failure.report(),
    }
}

fn run(cli: Cli) -> Result<Outcome, Failure> {
    let mut pool =
        rayon::ThreadPoolBuilder::new().num_threads(cli.jobs.map_or(0, NonZeroUsize::get));
    // Each thread costs a heap of its own, but the server's main loop must stay free for messages.
    if !matches!(cli.command, Command::Lsp(_)) {
        pool = pool.use_current_thread();
    }
    pool.build_global().map_err(Failure::new)?;
    attrium_io::survive_file_size_limit().map_err(Failure::new)?;
    cli.command.run(Cli::command)
}
