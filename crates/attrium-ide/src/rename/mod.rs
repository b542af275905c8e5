//! Renaming, which leaves valid IR valid or refuses.

mod comdat;
mod numbers;
mod spelling;

use std::fmt;
use std::ops::Range;

use attrium::syntax::{Entity, Occurrence, Role, Token};
use attrium::{Module, Result, Snapshot};

use self::comdat::keep_comdat;
use self::numbers::{number_of, renumber_globals, renumber_locals};
use self::spelling::{is_global, is_local, is_reserved, spell, without_sigil};
use crate::location::TextEdit;

/// Why a rename was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RenameError {
    /// There is no name at that place.
    NoName,
    /// LLVM gives the old or the new name a meaning of its own, as with `@llvm.assume`.
    Reserved,
    /// Nothing defines the name, or its definition does not spell it.
    Undefined,
    /// The new name is not one that this kind of thing can have.
    Invalid(String),
    /// Something else has the new name, or expects it.
    Taken(String),
    /// The other numbered globals would have to be renumbered, and one of them is spelled `@""`.
    ImplicitNumber,
}

impl fmt::Display for RenameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoName => write!(f, "there is no name here"),
            Self::Reserved => write!(f, "names that start with `llvm.` belong to LLVM"),
            Self::Undefined => write!(f, "no definition spells this name"),
            Self::Invalid(name) => write!(f, "`{name}` cannot be the name of this"),
            Self::Taken(name) => write!(f, "`{name}` is already in use"),
            Self::ImplicitNumber => {
                write!(f, "the globals cannot be renumbered while one is spelled `@\"\"`")
            }
        }
    }
}

impl std::error::Error for RenameError {}

/// The part of the name at `offset` that a rename replaces: all but its sigil.
pub fn rename_range(
    db: &Snapshot,
    module: Module,
    offset: usize,
) -> Result<Result<Range<usize>, RenameError>> {
    Ok(renamable(db, module, offset)?
        .map(|(token, _)| without_sigil(token.kind, token.role, token.range)))
}

/// The edits that rename what is at `offset`, in every linked module. `new_name` may have a sigil,
/// and is put in quotes if it needs them.
pub fn rename(
    db: &Snapshot,
    module: Module,
    offset: usize,
    new_name: &str,
) -> Result<Result<Vec<TextEdit>, RenameError>> {
    let (token, entity) = match renamable(db, module, offset)? {
        Ok(found) => found,
        Err(error) => return Ok(Err(error)),
    };
    let Some((spelling, renamed)) = spell(&token, &entity, new_name) else {
        return Ok(Err(RenameError::Invalid(new_name.to_owned())));
    };
    if renamed == entity {
        return Ok(Ok(Vec::new()));
    }
    if is_reserved(token.kind, &spelling) {
        return Ok(Err(RenameError::Reserved));
    }
    let occurrences = db.occurrences(&entity)?;
    if is_taken(db, &occurrences, &spelling)? {
        return Ok(Err(RenameError::Taken(spelling)));
    }

    let mut edits = Vec::new();
    let number = number_of(&token);
    if let Some(number) = number.filter(|_| is_global(token.kind)) {
        match renumber_globals(db, module, number)? {
            Some(renumbered) => edits = renumbered,
            None => return Ok(Err(RenameError::ImplicitNumber)),
        }
    }
    for Occurrence { module, range, role, .. } in occurrences {
        if role != Role::Use && role != Role::Call {
            edits.extend(keep_comdat(db, module, &range, token.kind, &spelling)?);
            if let Some(number) = number.filter(|_| is_local(token.kind))
                && let Some(function) = db.function_at(module, range.start)?
            {
                edits.extend(renumber_locals(db, function, number)?);
            }
        }
        edits.push(TextEdit::new(module, without_sigil(token.kind, role, range), &spelling));
    }
    edits.sort_by_key(|edit| (edit.location.module, edit.location.range.start));
    edits.dedup();
    Ok(Ok(edits))
}

fn renamable(
    db: &Snapshot,
    module: Module,
    offset: usize,
) -> Result<Result<(Token<'_>, Entity), RenameError>> {
    let Some((token, entity)) = db.entity_at(module, offset)? else {
        return Ok(Err(RenameError::NoName));
    };
    Ok(if is_reserved(token.kind, token.text.get(1..).unwrap_or_default()) {
        Err(RenameError::Reserved)
    } else if token.text.ends_with("\"\"") || db.definitions(&entity)?.is_empty() {
        Err(RenameError::Undefined)
    } else {
        Ok((token, entity))
    })
}

/// Each module is asked, since the new name may be private to one of them.
fn is_taken(db: &Snapshot, occurrences: &[Occurrence], spelling: &str) -> Result<bool> {
    for group in occurrences.chunk_by(|a, b| a.module == b.module) {
        let entity = db.entity_at(group[0].module, group[0].range.start)?;
        if let Some(renamed) = entity.and_then(|(_, entity)| entity.namesake(spelling))
            && !db.occurrences(&renamed)?.is_empty()
        {
            return Ok(true);
        }
    }
    Ok(false)
}
