//! What several rows hold.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::{Attribute, AttributeSet, Effect, Function, Name, Position, Result, Snapshot, Verdict};

/// A string, without the sigil or quotes.
impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// A string, in LLVM 22's spelling.
impl Serialize for Attribute {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Keyword(kind) => serializer.serialize_str(kind.keyword()),
            _ => serializer.collect_str(self),
        }
    }
}

/// A list of strings.
impl Serialize for AttributeSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

/// What `diff` says of one version, as a string.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(super) enum Compared {
    Attribute(Attribute),
    Verdict(Verdict),
    Words(String),
}

impl Compared {
    pub fn never(effect: Effect) -> Self {
        Self::Words(Verdict::Never.phrase(effect))
    }
}

impl From<Attribute> for Compared {
    fn from(attribute: Attribute) -> Self {
        Self::Attribute(attribute)
    }
}

/// What every row about a value or a block starts with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Origin {
    function: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Arc<str>>,
    #[serde(skip_serializing_if = "is_false")]
    as_written: bool,
}

impl Origin {
    pub fn of(db: &Snapshot, function: Function) -> Result<Self> {
        let file = file(db, function)?;
        Ok(Self { function: db.function_name(function)?, file, as_written: db.is_as_written() })
    }
}

/// The name of the function's module, if there are several to tell apart.
pub(super) fn file(db: &Snapshot, function: Function) -> Result<Option<Arc<str>>> {
    (db.module_count() > 1).then(|| db.module_name(function.module()).map(Arc::from)).transpose()
}

pub(super) fn position_name(position: Position) -> &'static str {
    match position {
        Position::Parameter(..) => "parameter",
        Position::Result(_) => "result",
        _ => "function",
    }
}

pub(super) fn is_false(flag: &bool) -> bool {
    !flag
}
