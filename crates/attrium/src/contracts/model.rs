//! What contracts say.

use super::{Pattern, Place};
use crate::{AttributeKind, AttributeSet, Effect, SiteKind};

/// The contents of an `attrium.toml`. It names no program to run, and no file to read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contracts {
    pub(crate) requirements: Vec<Requirement>,
    pub(crate) assumptions: Vec<Assumption>,
    pub(crate) allowances: Vec<Allowance>,
}

impl Contracts {
    /// The name of the file, in a project's folder.
    pub const FILE_NAME: &str = "attrium.toml";

    /// Whether anything is required of any function.
    pub fn has_requirements(&self) -> bool {
        !self.requirements.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Requirement {
    pub functions: Vec<Pattern>,
    pub except: Vec<Pattern>,
    pub promises: Vec<Promise>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Promise {
    Never(Effect),
    Attribute(Required),
}

/// An attribute of a whole function, by its keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Required(pub &'static str);

impl Required {
    pub const KEYWORDS: [&str; 9] = [
        "nofree",
        "norecurse",
        "noreturn",
        "nosync",
        "nounwind",
        "willreturn",
        "readnone",
        "readonly",
        "argmemonly",
    ];

    pub fn holds(self, known: &AttributeSet) -> bool {
        let access = known.memory().access();
        match self.0 {
            "readnone" => !access.may_read() && !access.may_write(),
            "readonly" => !access.may_write(),
            "argmemonly" => known.memory().is_argmemonly(),
            keyword => AttributeKind::from_keyword(keyword).is_some_and(|kind| known.holds(kind)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Assumption {
    pub place: Place,
    pub functions: Vec<Pattern>,
    pub never: Vec<Effect>,
}

/// The sites that fit all that is given. An empty list fits any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Allowance {
    pub place: Place,
    pub functions: Vec<Pattern>,
    pub effects: Vec<Effect>,
    pub kinds: Vec<SiteKind>,
    /// Text that the site's line has.
    pub code: Option<String>,
    pub reason: String,
}
