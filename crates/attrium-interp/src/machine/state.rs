//! All that a run keeps.

use attrium_ir::{AccessTag, SymbolId};
use fastrand::Rng;

use super::activation::{Activation, Tag};
use super::objects::{Object, Place};
use super::value::{Digest, Scalar};
use crate::claims::{Claim, Claims};
use crate::program::Program;

/// How many instructions a run may take.
pub(super) const FUEL: u32 = 2000;

/// A rerun in which one call sees one argument at another address.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    pub call: u16,
    pub param: usize,
    pub shift: u64,
}

/// A claim must hold under both, so each run follows one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LangRef {
    Llvm22,
    Llvm23,
}

pub(super) struct Machine<'a> {
    pub program: &'a Program,
    pub claims: &'a Claims,
    pub seed: u64,
    pub rng: Rng,
    /// There is a world outside the module, and it is hostile.
    pub is_open: bool,
    pub langref: LangRef,
    pub probe: Option<Probe>,
    pub fuel: u32,

    /// The first is what lies at null, for functions where that is valid.
    pub objects: Vec<Object>,
    /// Each symbol's object.
    pub symbols: Vec<u16>,
    pub visible_globals: Vec<u16>,
    /// The objects that serve as inputs.
    pub nodes: Vec<Scalar>,
    /// Inaccessible memory: the pointers that unknown code has kept, and a hash of the rest.
    pub kept: Vec<Scalar>,
    pub world: Digest,
    pub typed_accesses: Vec<(Place, &'a AccessTag)>,

    pub stack: Vec<Activation>,
    pub tags: Vec<Tag>,
    /// How many calls have begun.
    pub calls: u16,
    /// `calls` when a parameter's copy was last put in memory.
    pub last_tag_store: u16,
    /// Grows whenever memory changes or a choice is made.
    pub changes: u32,

    pub refuted: Option<(SymbolId, Claim)>,
    /// Claims about addresses that a probe should test.
    pub suspicions: Vec<(Probe, SymbolId, Claim)>,
    pub printed: Vec<Option<u64>>,
    pub depends_on_choices: bool,
}
