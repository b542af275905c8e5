//! The source function behind a definition, and the frames behind an instruction.

use attrium_db::{Db, Symbol, debug_nodes};
use attrium_ir::debug::{Node, Nodes, attachment};

use super::debug_body::debug_body;
use super::names::qualified_name;
use crate::{Function, Instruction, Result, Snapshot, SourceLocation};

/// The language of a compile unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// Any version of C.
    C,
    /// Any version of C++.
    Cpp,
    /// Rust.
    Rust,
    /// Another, or none is given.
    Other,
}

impl Language {
    pub(super) fn of(subprogram: &Node) -> Self {
        let Some(unit) = subprogram.child("unit") else { return Self::Other };
        let name = unit.word("language").strip_prefix("DW_LANG_");
        match name.or_else(|| unit.word("sourceLanguageName").strip_prefix("DW_LNAME_")) {
            Some("Rust") => Self::Rust,
            Some(name) if name.starts_with("C_plus_plus") => Self::Cpp,
            Some(name) if name.trim_end_matches(char::is_numeric) == "C" => Self::C,
            _ => Self::Other,
        }
    }
}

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

/// One of the source functions that an instruction is in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The function.
    pub function: SourceFunction,
    /// The instruction's place in it, or that of the inlined call that leads there. Its line is zero if the compiler
    /// gave none.
    pub location: SourceLocation,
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

    /// Where the instruction came from, if it has a `!dbg` attachment with a line. For inlined code, that is the
    /// innermost of its [frames](Self::source_frames).
    pub fn source_location(&self, instruction: Instruction) -> Result<Option<SourceLocation>> {
        let text = self.current_body_text(instruction.owner)?;
        let Some(&number) = text.map.debug_locations.get(instruction.id) else { return Ok(None) };
        self.read(|db| {
            let nodes = debug_nodes(db, instruction.function().module().id);
            SourceLocation::of(&nodes.numbered(number)?).filter(|location| location.line > 0)
        })
    }

    /// The function that the instruction was written in, and then each that this was inlined into.
    pub fn source_frames(&self, instruction: Instruction) -> Result<Vec<Frame>> {
        let Some(body) = self.read_body(instruction.owner, debug_body)? else {
            return Ok(Vec::new());
        };
        let places = body.place_of(instruction.id).into_iter().flat_map(|it| body.frames(it));
        let frame = |place| Frame {
            function: body.function_of(body.copy_of(place)).clone(),
            location: body.location(place),
        };
        Ok(places.map(frame).collect())
    }
}
