//! The rows of `equivalences`.

use serde::Serialize;

use super::fields::{Origin, is_false};
use crate::{Equivalence, Leader, Name, Result, Snapshot};

/// A line of `equivalences --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct EquivalenceRow {
    #[serde(flatten)]
    origin: Origin,
    value: Name,
    #[serde(flatten)]
    leader: LeaderField,
    #[serde(skip_serializing_if = "is_false")]
    leader_may_be_poison: bool,
    reason: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum LeaderField {
    Equals(String),
    Phi { block: Name, incoming: Vec<Input> },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Input {
    block: Name,
    value: String,
}

/// One of a function's [equivalences](Snapshot::equivalences).
pub fn equivalence(db: &Snapshot, found: &Equivalence) -> Result<EquivalenceRow> {
    let input = |(block, operand): &(_, _)| {
        Ok(Input { block: db.block_name(*block)?, value: db.operand_text(operand)? })
    };
    Ok(EquivalenceRow {
        origin: Origin::of(db, found.value.function())?,
        value: db.value_name(found.value)?,
        leader: match &found.leader {
            Leader::Existing(operand) => LeaderField::Equals(db.operand_text(operand)?),
            Leader::Phi(phi) => LeaderField::Phi {
                block: db.block_name(phi.block)?,
                incoming: phi.incoming.iter().map(input).collect::<Result<_>>()?,
            },
        },
        leader_may_be_poison: found.leader_may_be_poison,
        reason: found.reason.keyword(),
    })
}
