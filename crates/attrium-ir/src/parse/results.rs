//! What parsing one item gives.

use std::sync::Arc;

use smol_str::SmolStr;
use text_size::{TextRange, TextSize};

use crate::{Diagnostic, InstId, SymbolId, VerifiedBody};

/// An item's own problems, and the names that it needs the module to define.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// Each symbol with its first mention. Intrinsics that are only called need no declaration, and are left out.
    pub symbols: Vec<(SymbolId, TextRange)>,
    /// Each `!N` with its offset.
    pub metadata_references: Vec<(u32, TextSize)>,
    /// The canonical name of the item's comdat.
    pub comdat: Option<(SmolStr, TextRange)>,
}

/// A `define`, parsed and verified.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lowered {
    /// `None` if the function has an error.
    pub body: Option<VerifiedBody>,
    pub checked: Arc<Checked>,
    /// The `N` of each `!tbaa !N`, in the order of the instructions.
    pub tbaa: Vec<(InstId, u32)>,
    /// Each `!alias.scope !N` and `!noalias !N`, in the same order.
    pub scopes: Vec<ScopeList>,
    pub spellings: crate::Spellings,
    /// If it was asked for, or a diagnostic needed it.
    pub map: Option<Arc<crate::SourceMap>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScopeList {
    pub inst: InstId,
    /// It lists the scopes that the instruction keeps out of, not those that it is in.
    pub is_noalias: bool,
    pub node: u32,
}
