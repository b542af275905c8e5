//! The comparisons that Attrium's ranges decide, beside those that LLVM's passes decide together.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use attrium::{Opcode, Value};

use super::loaded::Loaded;
use super::probes;
use super::rows::{self, RangeRow};
use super::score::Score;
use crate::tools::{NAME_VALUES, opt};

/// The passes that decide comparisons without copying code, with those that supply their facts.
const PASSES: &str = "-passes=inferattrs,ipsccp<no-func-spec>,globalopt,cgscc(function-attrs),require<globals-aa>,\
    function(early-cse<memssa>,correlated-propagation,constraint-elimination,instsimplify,\
    gvn<no-pre;no-load-pre>,loop(indvars),sccp,\
    early-cse<memssa>,correlated-propagation,constraint-elimination,instsimplify)";
/// Its write keeps it alive. It promises all else, so that it hides nothing from the passes.
const PROBE: &str = "nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)";

pub fn compare(attrium: &Path, text: &str) -> Result<Score> {
    let text = opt(text, &NAME_VALUES)?;
    let module = Loaded::new(&text)?;
    let is_wanted = |value, opcode| Ok(opcode == Opcode::ICmp && !is_assumed(&module, value)?);
    let probes = probes::run(&module, is_wanted, PROBE, PASSES)?;
    // `None` for a comparison that is never reached.
    let outcomes: BTreeMap<_, Option<bool>> = (rows::read(attrium, "ranges", &text)?.into_iter())
        .map(|RangeRow { place, lower, .. }| (place, lower.map(|lower| lower == "1")))
        .collect();

    let (mut score, mut decided) =
        (Score { peer: "LLVM's passes", ..Score::default() }, Vec::new());
    for probe in &probes {
        let theirs =
            probe.after.as_ref().and_then(|it| it.strip_prefix("i1 ")?.parse::<bool>().ok());
        let ours = outcomes.get(&probe.place);
        if let Some(Some(_)) = ours {
            decided.push(probe);
            score.beyond += usize::from(theirs.is_none());
        }
        let Some(theirs) = theirs else { continue };
        score.theirs += 1;
        match ours {
            None => score.missed.push(format!("{} is {theirs}", probe.place.value)),
            // Both can be right, where it is poison or is never reached.
            Some(&Some(ours)) if ours != theirs => {
                score
                    .missed
                    .push(format!("{} is {theirs}; Attrium says {ours}", probe.place.value));
            }
            Some(_) => {}
        }
    }
    Ok(Score { ours: decided.len(), note: probes::note_on_deleted(decided.into_iter()), ..score })
}

/// Such a comparison is true by decree, and deciding it shows nothing.
fn is_assumed(Loaded { db, .. }: &Loaded, comparison: Value) -> Result<bool> {
    for found in db.uses(comparison)?.unwrap_or_default() {
        if let Some(callee) = db.operation(found.user)?.and_then(|it| it.callee)
            && db.function_name(callee)?.as_str() == "llvm.assume"
        {
            return Ok(true);
        }
    }
    Ok(false)
}
