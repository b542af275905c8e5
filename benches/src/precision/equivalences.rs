//! The values that Attrium finds redundant, beside those that NewGVN replaces.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::loaded::Loaded;
use super::probes::{self, Probe};
use super::rows::{self, Named};
use super::score::Score;
use crate::tools::{NAME_VALUES, opt};

/// It may not return, which keeps it alive. It touches no memory, so that it stands between no two loads.
const PROBE: &str = "nounwind memory(none)";

pub fn compare(attrium: &Path, text: &str) -> Result<Score> {
    let text = opt(text, &NAME_VALUES)?;
    let probes = probes::run(&Loaded::new(&text)?, |_, _| Ok(true), PROBE, "-passes=newgvn")?;
    let redundant = BTreeSet::<Named>::from_iter(rows::read(attrium, "equivalences", &text)?);
    let ours = || probes.iter().filter(|probe| redundant.contains(&probe.place.value));
    let theirs = probes.iter().filter(|probe| probe.is_replaced());
    let name = |probe: &Probe| probe.place.value.clone();
    let score = Score::of("NewGVN", &theirs.map(name).collect(), &ours().map(name).collect());
    Ok(Score { note: probes::note_on_deleted(ours()), ..score })
}
