//! Follows `!dbg` attachments back to the source program.

use std::fmt;
use std::sync::Arc;

use attrium_db::queries::ModuleResolver;
use attrium_ir::{MetadataNode, MetadataOperand, Resolver};

use crate::{Instruction, Result, Snapshot};

/// Scopes nest no deeper than this before one names a file, unless they form a cycle.
const DEEPEST_SCOPE: usize = 64;

/// A place in the program that the IR was compiled from. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SourceLocation {
    /// The path as the compiler was given it.
    pub file: String,
    /// The directory that a relative `file` is relative to. It may be empty.
    pub directory: String,
    /// Counts from one.
    pub line: u32,
    /// Counts from one; zero if it is not known.
    pub column: u32,
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        if self.column == 0 { Ok(()) } else { write!(f, ":{}", self.column) }
    }
}

impl Snapshot {
    /// Where the instruction came from, if it has a `!dbg` attachment with a line.
    pub fn source_location(&self, instruction: Instruction) -> Result<Option<SourceLocation>> {
        let text = self.current_body_text(instruction.owner)?;
        let Some(&number) = text.map.debug_locations.get(instruction.id) else { return Ok(None) };
        self.read(|db| {
            let resolver = ModuleResolver::new(db, instruction.function().module().id);
            locate(&resolver, resolver.metadata(number)?)
        })
    }
}

fn locate(resolver: &ModuleResolver, location: Arc<MetadataNode>) -> Option<SourceLocation> {
    let number = |name| match field(&location, name)? {
        MetadataOperand::Int(int) => u32::try_from(int.to_u64()?).ok(),
        _ => None,
    };
    let (line, column) = (number("line").filter(|&line| line > 0)?, number("column").unwrap_or(0));
    let child = |node: &MetadataNode, name| resolver.node(field(node, name)?);
    let scopes = std::iter::successors(Some(location), |node| child(node, "scope"));
    let file = scopes.take(DEEPEST_SCOPE).find_map(|scope| child(&scope, "file"))?;
    let string = |name| match field(&file, name)? {
        MetadataOperand::String(string) => Some(string.to_string()),
        _ => None,
    };
    let directory = string("directory").unwrap_or_default();
    Some(SourceLocation { file: string("filename")?, directory, line, column })
}

fn field<'a>(node: &'a MetadataNode, name: &str) -> Option<&'a MetadataOperand> {
    node.operands.iter().find(|(field, _)| &**field == name).map(|(_, operand)| operand)
}
