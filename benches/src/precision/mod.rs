//! What Attrium proves beside what LLVM 22 proves, on the same IR.

mod attributes;
mod comparisons;
mod equivalences;
mod facts;
mod lazy_values;
mod loaded;
mod probes;
mod ranges;
mod rows;
mod score;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use self::score::Score;
use crate::programs::{self, Form, PROGRAMS};
use crate::tools::{attrium_binary, read};

#[derive(Args)]
pub struct Options {
    /// Modules of LLVM IR, or sqlite, lua, zlib, meshopt and regex-syntax. Without any, those five
    inputs: Vec<PathBuf>,
    /// Compare only these
    #[arg(long, value_name = "ANALYSES", value_delimiter = ',')]
    only: Vec<Analysis>,
    /// The form of the programs [default: inlined for comparisons, and ssa for the rest]
    #[arg(long)]
    form: Option<Form>,
    /// List what LLVM proves and Attrium does not
    #[arg(long)]
    missed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Analysis {
    Attributes,
    Comparisons,
    Equivalences,
    Ranges,
}

pub fn run(Options { mut inputs, mut only, form, missed }: Options) -> Result<()> {
    if inputs.is_empty() {
        inputs.extend(PROGRAMS.map(|program| program.name.into()));
    }
    if only.is_empty() {
        only.extend(Analysis::value_variants());
    }
    ensure!(
        form != Some(Form::Debug) || only == [Analysis::Attributes],
        "`--form debug` needs `--only attributes`, as LLVM's other passes skip unoptimised code"
    );
    let attrium = attrium_binary()?;
    for analysis in only {
        let usual = if analysis == Analysis::Comparisons { Form::Inlined } else { Form::Ssa };
        let (form, mut rows) = (form.unwrap_or(usual), Vec::new());
        for input in &inputs {
            let module = programs::module(input, form)?;
            let (text, name) = (read(&module)?, module.file_name().unwrap_or_default().display());
            let scores: Result<Vec<Score>> = match analysis {
                Analysis::Attributes => attributes::compare(&attrium, &text, form),
                Analysis::Comparisons => comparisons::compare(&attrium, &text).map(|it| vec![it]),
                Analysis::Equivalences => equivalences::compare(&attrium, &text).map(|it| vec![it]),
                Analysis::Ranges => ranges::compare(&attrium, &text).map(|it| vec![it]),
            };
            let scores = scores.with_context(|| format!("cannot compare on {name}"))?;
            rows.extend(scores.into_iter().map(|score| (name.to_string(), score)));
        }
        score::print(&format!("{analysis:?}"), &rows, missed);
    }
    Ok(())
}
