//! The rows of `attrs --blockers`.

use std::sync::Arc;

use serde::Serialize;

use super::explanations::{StepRow, step};
use super::fields::file;
use crate::{Blocker, BlockerKind, Name, Result, Snapshot};

/// A line of `attrs --blockers --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BlockerRow {
    kind: &'static str,
    /// Where it is, and what is wrong there.
    #[serde(flatten)]
    pub place: StepRow,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Arc<str>>,
    facts: usize,
    sole_facts: usize,
    remedy: &'static str,
    assumption: Option<String>,
    /// Of an indirect call.
    pub likely_targets: Vec<Name>,
}

/// One of the [blockers](Snapshot::blockers).
pub fn blocker(db: &Snapshot, blocker: &Blocker) -> Result<BlockerRow> {
    let &Blocker { kind, function, instruction, facts, sole_facts, ref assumption } = blocker;
    let call = instruction.filter(|_| kind == BlockerKind::IndirectCall);
    let targets = call.map(|call| db.call_targets(call)).transpose()?.flatten();
    let targets = targets.into_iter().flat_map(|it| it.functions);
    Ok(BlockerRow {
        kind: kind.keyword(),
        place: step(db, function, instruction, kind.description().to_owned())?,
        file: file(db, function)?,
        facts,
        sole_facts,
        remedy: kind.remedy(),
        assumption: assumption.clone(),
        likely_targets: targets.map(|it| db.function_name(it)).collect::<Result<_>>()?,
    })
}
