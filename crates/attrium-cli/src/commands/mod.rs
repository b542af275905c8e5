//! The subcommands, one to a file.

mod annotate;
mod attrs;
mod check;
mod completions;
mod diff;
mod effects;
mod equivalences;
mod explain;
mod graph;
mod listing;
mod lsp;
mod ranges;
mod replay;
mod suggest;
mod verify;

use clap::Subcommand;

use crate::failure::{Failure, Outcome};

#[derive(Subcommand)]
pub enum Command {
    Effects(effects::Effects),
    Verify(verify::Verify),
    Attrs(attrs::Attrs),
    Ranges(ranges::Ranges),
    Suggest(suggest::Suggest),
    Annotate(annotate::Annotate),
    Explain(explain::Explain),
    Graph(graph::Graph),
    Check(check::Check),
    Diff(diff::Diff),
    Replay(replay::Replay),
    Lsp(lsp::Lsp),
    Equivalences(equivalences::Equivalences),
    Completions(completions::Completions),
}

impl Command {
    /// `interface` describes the whole command line.
    pub fn run(self, interface: fn() -> clap::Command) -> Result<Outcome, Failure> {
        match self {
            Self::Effects(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Attrs(command) => command.run(),
            Self::Ranges(command) => command.run(),
            Self::Suggest(command) => command.run(),
            Self::Annotate(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Graph(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Lsp(command) => command.run(),
            Self::Equivalences(command) => command.run(),
            Self::Completions(command) => command.run(interface()),
        }
    }
}
