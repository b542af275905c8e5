//! The source function behind a definition.

use attrium_db::{Db, Symbol, debug_nodes};
use attrium_ir::debug::{Node, Nodes, attachment};

use super::language::Language;
use super::names::qualified_name;
use crate::{Function, Result, Snapshot, SourceLocation};

/// A function as the source has it. All instances of a template or a generic function give the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SourceFunction {
    /// Qualified, without generic arguments, parameters or hash: `shapes::Square::area`, `<a::B as a::Trait>::run`.
    pub name: String,
    /// The line of its name. There is no column.
    pub location: SourceLocation,
    /// The language of its unit.
    pub language: Language,
    /// No other unit can name it: it is `static`, or in an anonymous namespace. rustc says so of every function
    /// that its crate does not export as code, generic and `#[inline]` ones included.
    pub is_local: bool,
    /// The compiler wrote it: an implicit constructor, a thunk, or an initializer of globals.
    pub is_artificial: bool,
    /// It is an instance of a template or a generic function, or a member of one.
    pub is_generic: bool,
}

impl SourceFunction {
    pub(super) fn of(subprogram: &Node) -> Option<Self> {
        let language = Language::of(subprogram);
        let (name, is_generic) = qualified_name(subprogram, language)?;
        let has_flag = |flag| subprogram.has_flag("flags", flag);
        Some(Self {
            name,
            location: SourceLocation::of(subprogram)?,
            language,
            is_local: subprogram.has_flag("spFlags", "DISPFlagLocalToUnit")
                || subprogram.word("isLocal") == "true",
            is_artificial: has_flag("DIFlagArtificial") || has_flag("DIFlagThunk"),
            is_generic,
        })
    }
}

pub(super) fn subprogram_node<'a>(
    db: &'a dyn Db,
    nodes: Nodes<'a>,
    function: Symbol,
) -> Option<Node<'a>> {
    nodes.get(attachment(function.item(db)?.text())?).filter(|node| node.kind == "DISubprogram")
}

#[salsa::tracked(returns(as_ref))]
pub(super) fn subprogram(db: &dyn Db, function: Symbol) -> Option<SourceFunction> {
    let nodes = debug_nodes(db, function.module(db));
    SourceFunction::of(&subprogram_node(db, nodes, function)?)
}

impl Snapshot {
    /// The source function that `function` was compiled from. This parses no body.
    pub fn source_function(&self, function: Function) -> Result<Option<SourceFunction>> {
        Ok(self.read_function(function, subprogram)?.cloned())
    }
}
