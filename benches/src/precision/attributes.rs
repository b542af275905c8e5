//! The facts that `attrium annotate` adds to a module, beside those that function-attrs and the Attributor add.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::facts::{self, Fact, Written};
use super::score::Score;
use crate::programs::Form;
use crate::tools::{FUNCTION_ATTRS, filter, opt};

pub fn compare(attrium: &Path, text: &str, form: Form) -> Result<Vec<Score>> {
    let reprint = |text: &str| opt(text, &["--strip-debug"]);
    let input = reprint(text)?;
    let annotated = filter(Command::new(attrium).args(["annotate", "-"]), text)?;
    let ours = facts::read(&reprint(&annotated).context("LLVM rejects what annotate wrote")?)?;

    // LLVM skips `optnone` bodies, and does not see through stack slots.
    let prepared = match form {
        Form::Debug => &opt(&input.replace(" optnone ", " "), &["-passes=sroa"])?,
        _ => &input,
    };
    let function_attrs = facts::read(&opt(prepared, &[FUNCTION_ATTRS])?)?;
    // LLVM 22's full Attributor crashes on several real programs.
    let (attributor, note) = match opt(prepared, &["-passes=inferattrs,attributor"]) {
        Ok(output) => (output, None),
        Err(_) => (
            opt(prepared, &["-passes=inferattrs,attributor-light"])?,
            Some("the Attributor fails, so attributor-light stands in".into()),
        ),
    };
    let (given, attributor) = (facts::read(&input)?, facts::read(&attributor)?);

    // The Attributor deletes functions and rewrites parameters. Facts about those cannot be compared.
    let is_kept = |fact: &&Fact| {
        let signature = given.signatures.get(&fact.function);
        [&function_attrs, &attributor]
            .iter()
            .all(|it| it.signatures.get(&fact.function) == signature)
    };
    let added = |output: &Written| -> BTreeSet<Fact> {
        output.facts.difference(&given.facts).filter(is_kept).cloned().collect()
    };
    let [ours, function_attrs, attributor] = [&ours, &function_attrs, &attributor].map(added);
    Ok(vec![
        Score::of("function-attrs", &function_attrs, &ours),
        Score { note, ..Score::of("the Attributor", &attributor, &ours) },
        Score::of("both together", &(&function_attrs | &attributor), &ours),
    ])
}
