//! A global name in one module, defined or not, and its place in the call graph.

use attrium_ir::SymbolId;
use attrium_syntax::ItemKind;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::module::{ModuleId, NameHash};
use super::scan::Scan;
use crate::text::ItemId;

#[derive(Clone)]
pub struct Node {
    /// Canonical, without the sigil.
    pub name: SmolStr,
    /// Set once a function has had the name.
    pub name_hash: Option<NameHash>,
    pub module: ModuleId,
    /// Its one declaration or definition.
    pub item: Option<ItemId>,
    /// The number of the edit that last changed its text. No later text of that name has the same.
    pub version: u64,
    pub mentioned_by: Vec<SymbolId>,
    pub(crate) scan: Scan,
    /// Every symbol through which an analysis of this one may reach a summary. Sorted.
    pub(crate) successors: Vec<SymbolId>,
    /// The addresses that lead to code, and that its users seem to store in it or pass to it. Sorted.
    pub(crate) supplies: Vec<SymbolId>,
    /// A set, because thousands of modules may each bring one and take it away again.
    pub(crate) predecessors: FxHashSet<SymbolId>,
}

impl Node {
    pub(super) fn new(module: ModuleId, name: SmolStr) -> Self {
        Self {
            name,
            name_hash: None,
            module,
            item: None,
            version: 0,
            mentioned_by: Vec::new(),
            scan: Scan::default(),
            successors: Vec::new(),
            supplies: Vec::new(),
            predecessors: FxHashSet::default(),
        }
    }

    pub(crate) fn has_body(&self) -> bool {
        self.item.is_some() && self.scan.kind == Some(ItemKind::Define)
    }

    /// Whether the text neither declares nor mentions it.
    pub(crate) fn is_unused(&self) -> bool {
        self.scan.kind.is_none() && self.mentioned_by.is_empty()
    }
}
