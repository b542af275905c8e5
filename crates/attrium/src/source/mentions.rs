//! Where the text names a variable whose value an instruction uses.
//!
//! rustc gives an operand no place of its own: a call has the place where it starts, and a return that of the closing
//! brace. The text is not parsed, so only the layouts that leave no doubt are followed.

use super::program::{Location, Program};

/// How many lines from an instruction's own a mention is looked for.
const FARTHEST: u32 = 32;

pub(super) fn has_word(line: &str, word: &str) -> bool {
    line.split(|character: char| !character.is_alphanumeric() && character != '_')
        .any(|it| it == word)
}

/// Without any comment, or space at its end.
fn code(line: &str) -> &str {
    line.split("//").next().unwrap_or(line).trim_end()
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn at(location: &Location, line: u32, offset: usize) -> Option<Location> {
    Some(Location { line, column: u32::try_from(offset + 1).ok()?, ..location.clone() })
}

impl Program<'_> {
    /// The place of `name` as the whole last expression of the function whose closing brace is near `end`.
    pub(super) fn result_mention(&self, end: &Location, name: &str) -> Option<Location> {
        let last = self.line(end)?;
        let before =
            &last[..last.get(..last.floor_char_boundary(end.column as usize))?.rfind('}')?];
        let earlier = (end.line.saturating_sub(FARTHEST).max(1)..end.line).rev();
        let earlier = earlier.map_while(|line| Some((line, self.files.line(&end.file, line)?)));
        let mut lines = [(end.line, before.to_owned())].into_iter().chain(earlier);
        let (line, text) = lines.find(|(_, text)| !code(text).is_empty())?;
        let start = code(&text).strip_suffix(name)?;
        let is_whole = start.trim_end().chars().next_back().is_none_or(|it| ";{}".contains(it));
        at(end, line, start.len()).filter(|_| is_whole)
    }

    /// The place of `name` as a whole argument, on a line of its own, of the call that opens on the line of `call`.
    pub(super) fn argument_mention(&self, call: &Location, name: &str) -> Option<Location> {
        let first = self.line(call).filter(|line| code(line).ends_with('('))?;
        let later = (1..=FARTHEST).map_while(|step| {
            let line = call.line.checked_add(step)?;
            Some((line, self.files.line(&call.file, line)?))
        });
        let mut inside =
            later.take_while(|(_, text)| indentation(text) > indentation(&first)).peekable();
        let depth = indentation(&inside.peek()?.1);
        let is_argument =
            |text: &str| code(text).get(depth..).is_some_and(|it| it.trim_end_matches(',') == name);
        at(call, inside.find(|(_, text)| is_argument(text))?.0, depth)
    }
}
