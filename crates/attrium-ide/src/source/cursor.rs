//! What is at a place in the source. The text is not parsed: a word means what the code of its line says it does.

use std::ops::Range;

use attrium::source::{Definition, Program};
use attrium::{Result, Snapshot};

/// How many closures and lambdas may stand between a function's name and a later line of its own.
const MOST_INNER_FUNCTIONS: usize = 16;

/// A place in one of the user's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor<'a> {
    /// The file's own name.
    pub file: &'a str,
    /// The line's number when it was compiled.
    pub line: u32,
    /// The line as it is now.
    pub text: &'a str,
    /// In bytes, from the start of `text`.
    pub offset: usize,
}

pub(super) fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The identifier or number that holds or touches a byte of a line. It is empty if there is none.
pub fn word_at(line: &str, offset: usize) -> Range<usize> {
    let (before, after) = line.split_at(line.floor_char_boundary(offset));
    before.trim_end_matches(is_in_word).len()
        ..line.len() - after.trim_start_matches(is_in_word).len()
}

/// Whether the end of `before`, which starts a line, is inside a comment or a string of that line.
pub(super) fn is_in_prose(before: &str) -> bool {
    let mut rest = before;
    while let Some(at) = rest.find(['"', '/', '\'']) {
        let after = &rest[at + 1..];
        let length = match (&rest[at..=at], after.chars().next()) {
            ("/", Some('/')) => None,
            ("/", Some('*')) => after[1..].find("*/").map(|end| end + 3),
            ("'", _) => Some(
                ["\"'", "\\\"'"].iter().find(|it| after.starts_with(**it)).map_or(0, |it| it.len()),
            ),
            ("\"", _) => {
                let mut is_escaped = false;
                after
                    .find(|it| {
                        !std::mem::replace(&mut is_escaped, false) && {
                            is_escaped = it == '\\';
                            it == '"'
                        }
                    })
                    .map(|end| end + 1)
            }
            _ => Some(0),
        };
        let Some(length) = length else { return true };
        rest = &after[length..];
    }
    false
}

/// The innermost function whose code reaches from its name to `line` or beyond.
pub fn definition_around<'p>(
    db: &Snapshot,
    program: &'p Program,
    file: &str,
    line: u32,
) -> Result<Option<&'p Definition>> {
    let above = program
        .definitions()
        .iter()
        .filter(|it| *it.location.file == *file && it.location.line <= line);
    for definition in above.rev().take(MOST_INNER_FUNCTIONS) {
        if definition.location.line == line {
            return Ok(Some(definition));
        }
        let Some(&host) = definition.instances.first().or(definition.inlined_into.first()) else {
            continue;
        };
        for instruction in db.instructions(host)?.into_iter().rev() {
            let frames = db.source_frames(instruction)?;
            let mut own = frames.iter().filter(|it| it.function.name == definition.name);
            if own.any(|it| it.location.line >= line) {
                return Ok(Some(definition));
            }
        }
    }
    Ok(None)
}
