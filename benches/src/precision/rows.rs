//! Reads the rows that `attrium ranges` and `attrium equivalences` print.

use std::fmt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use attrium::{Block, Snapshot, Value};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::tools::filter;

/// A value, by the names that both tools know it by.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Named {
    pub function: String,
    pub value: String,
}

/// A value in a block.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Place {
    #[serde(flatten)]
    pub value: Named,
    pub block: String,
}

#[derive(Deserialize)]
pub struct RangeRow {
    #[serde(flatten)]
    pub place: Place,
    pub bits: u32,
    /// An empty range has no bounds.
    pub lower: Option<String>,
    pub upper: Option<String>,
}

pub fn read<Row: DeserializeOwned>(attrium: &Path, command: &str, text: &str) -> Result<Vec<Row>> {
    let output = filter(Command::new(attrium).args([command, "--json", "-"]), text)?;
    let row = |line| serde_json::from_str(line).with_context(|| format!("cannot read {line}"));
    output.lines().map(row).collect()
}

impl Named {
    pub fn of(db: &Snapshot, value: Value) -> Result<Self> {
        let function = db.function_name(value.function())?.as_str().into();
        Ok(Self { function, value: db.value_name(value)?.as_str().into() })
    }
}

impl Place {
    pub fn of(db: &Snapshot, value: Value, block: Block) -> Result<Self> {
        Ok(Self { value: Named::of(db, value)?, block: db.block_name(block)?.as_str().into() })
    }
}

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{} %{}", self.function, self.value)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in %{}", self.value, self.block)
    }
}
