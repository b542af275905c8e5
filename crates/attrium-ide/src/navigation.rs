//! From a name to its definition and its uses, and from an instruction to its source line.

use attrium::syntax::{Occurrence, Role, Token, TokenKind};
use attrium::{Module, Result, Snapshot, SourceLocation};

use crate::location::Location;
use crate::shape;

/// Where the name at `offset` is defined, or else declared.
pub fn definitions(db: &Snapshot, module: Module, offset: usize) -> Result<Vec<Location>> {
    places(db, module, offset, Role::Definition)
}

/// Where the name at `offset` is declared, or else defined.
pub fn declarations(db: &Snapshot, module: Module, offset: usize) -> Result<Vec<Location>> {
    places(db, module, offset, Role::Declaration)
}

/// Every place where the name at `offset` is written, its definition included.
pub fn references(db: &Snapshot, module: Module, offset: usize) -> Result<Vec<Occurrence>> {
    db.entity_at(module, offset)?.map_or(Ok(Vec::new()), |(_, entity)| db.occurrences(&entity))
}

/// The line of the source program that the instruction at `offset` was compiled from.
pub fn source_location(
    db: &Snapshot,
    module: Module,
    offset: usize,
) -> Result<Option<SourceLocation>> {
    let Some(function) = db.function_at(module, offset)? else { return Ok(None) };
    shape::instruction_near(db, function, offset)?
        .map_or(Ok(None), |found| db.source_location(found))
}

fn places(db: &Snapshot, module: Module, offset: usize, preferred: Role) -> Result<Vec<Location>> {
    let Some((token, entity)) = db.entity_at(module, offset)? else { return Ok(Vec::new()) };
    let mut found = db.definitions(&entity)?;
    if found.is_empty() {
        let start = implicit_definition(db, module, &token)?;
        return Ok(start
            .map(|start| Location { module, range: start..start })
            .into_iter()
            .collect());
    }
    if found.iter().any(|place| place.role == preferred) {
        found.retain(|place| place.role == preferred);
    }
    // A module's own definition is the one that its code means, as far as the text tells.
    if found.iter().any(|place| place.module == module) {
        found.retain(|place| place.module == module);
    }
    Ok(found
        .into_iter()
        .map(|place| Location { module: place.module, range: place.range })
        .collect())
}

/// Where the block, instruction or parameter starts that has the token's number without saying so.
fn implicit_definition(db: &Snapshot, module: Module, token: &Token) -> Result<Option<usize>> {
    let is_local = matches!(token.kind, TokenKind::Block | TokenKind::Value);
    let function = db.function_at(module, token.range.start)?.filter(|_| is_local);
    let Some(function) = function else { return Ok(None) };
    if let Some(block) = db.block(function, token.text)? {
        return Ok(db.block_range(block)?.map(|range| range.start));
    }
    let Some(value) = db.value(function, token.text)? else { return Ok(None) };
    if let Some(instruction) = value.instruction() {
        return Ok(Some(db.instruction_range(instruction)?.start));
    }
    Ok(shape::parameter(db, value)?.map(|parameter| parameter.range.start))
}
