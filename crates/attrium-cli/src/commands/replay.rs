//! `attrium replay`

use std::io::{self, Write};
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use attrium::recording::{Recording, RecordingError, Step};
use attrium_io::{Source, printable};
use clap::{Args, ValueHint};

use crate::failure::{Failure, Outcome};
use crate::output::{self, FACT, FAINT, HEADING, styled};
use crate::report::{self, counted};

const EXAMPLES: &str = "\
Examples:
  attrium replay session.rec
  attrium replay --verify test-fixtures/recordings/recursion.rec

`attrium lsp --record FILE` writes a recording.";

/// Opening a module gains every fact in it, which would bury the steps that follow.
const MOST_LISTED: usize = 20;

/// Run a recorded editing session, and show what each step changed and what it analysed again
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Replay {
    /// A recording; `-` is standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// Compare the answers after every step with those of a fresh database
    #[arg(long)]
    verify: bool,
    /// Do not shorten long lists
    #[arg(long)]
    full: bool,
}

impl Replay {
    pub fn run(self) -> Result<Outcome, Failure> {
        let Source { name, text, .. } = Source::read(&self.file).map_err(Failure::new)?;
        let located = |error: &RecordingError| format!("{name}:{}: {}", error.line, error.message);
        let recording = Recording::parse(&text).map_err(|error| Failure::new(located(&error)))?;
        let limit = if self.full { usize::MAX } else { MOST_LISTED };
        let (mut steps, mut failures) = (0, 0);
        output::to_stdout(|out| {
            let mut printed = Ok(());
            let replayed = recording.replay(self.verify, |step| {
                if printed.is_ok() {
                    printed = print(out, step, limit).and_then(|()| out.flush());
                }
                step.failures.iter().for_each(|failure| report::error(&located(failure)));
                (steps, failures) = (steps + 1, failures + step.failures.len());
            });
            replayed.map_err(|error| Failure::new(located(&error)))?;
            Ok(printed?)
        })?;
        let verb = if self.verify { "verified" } else { "replayed" };
        report::note(&format!(
            "{} {verb}, {}",
            counted(steps, "step"),
            counted(failures, "failure")
        ));
        Ok(if failures == 0 { Outcome::Success } else { Outcome::Faulty })
    }
}

fn print(out: &mut impl Write, step: &Step, limit: usize) -> io::Result<()> {
    writeln!(
        out,
        "{}",
        styled(HEADING, format_args!("{}: {}", step.line, printable(&step.command)))
    )?;
    print_lines(out, "- ", AnsiColor::Red.on_default(), &step.removed, limit)?;
    print_lines(out, "+ ", FACT, &step.added, limit)?;
    let reran = match &step.reran[..] {
        [] => "nothing".to_owned(),
        all if all.len() <= limit => all.join(" "),
        all => format!("{} and {} more", all[..limit].join(" "), all.len() - limit),
    };
    writeln!(out, "  {}", styled(FAINT, format_args!("reran {}", printable(&reran))))?;
    for answer in &step.answers {
        writeln!(out, "  {}", printable(&answer.question))?;
        print_lines(out, "  ", Style::new(), &answer.lines, limit)?;
    }
    Ok(())
}

fn print_lines(
    out: &mut impl Write,
    prefix: &str,
    style: Style,
    lines: &[String],
    limit: usize,
) -> io::Result<()> {
    for line in lines.iter().take(limit) {
        writeln!(out, "  {}", styled(style, format_args!("{prefix}{}", printable(line))))?;
    }
    match lines.len().saturating_sub(limit) {
        0 => Ok(()),
        more => writeln!(out, "  {prefix}and {more} more"),
    }
}
