//! Annotates until nothing is left to add, in place or in a copy.

use std::ops::Range;

use attrium_syntax::{Item, ItemKind, split};

use super::{LlvmGeneration, TextEdit};
use crate::{Database, Module, Result, Snapshot};

/// Two or three are enough for real programs. The limit keeps the cost linear for any.
const MAX_ROUNDS: usize = 32;

impl Database {
    /// Makes `edits`, which are the first round's, and then those of each further round.
    pub(super) fn annotate_from(
        &mut self,
        mut edits: Vec<TextEdit>,
        module: Module,
        generation: LlvmGeneration,
        check_cancelled: impl Fn() -> Result<()>,
    ) -> Result<()> {
        for round in 1..=MAX_ROUNDS {
            if edits.is_empty() {
                break;
            }
            check_cancelled()?;
            self.set_text(module, edited(&self.text(module)?, 0, &edits))?;
            if round < MAX_ROUNDS {
                edits = self.round_of_edits(module, generation)?;
            }
        }
        Ok(())
    }
}

impl Snapshot {
    /// What [`Database::annotate`] would change. Each new attribute group has an edit of its own.
    pub(super) fn edits_of_all_rounds(
        &self,
        module: Module,
        generation: LlvmGeneration,
    ) -> Result<Vec<TextEdit>> {
        let first = self.round_of_edits(module, generation)?;
        if first.is_empty() {
            return Ok(first);
        }
        // Later rounds read what earlier ones wrote, and a snapshot cannot be written to.
        let (mut copy, mut copied) = (Database::new(), module);
        copy.set_linked(self.is_linked());
        for each in self.modules().into_iter().filter(|&each| each == module || self.is_linked()) {
            self.check_cancelled()?;
            let added = copy.add_module(self.module_name(each)?, self.text(each)?)?;
            if each == module {
                copied = added;
            }
        }
        copy.annotate_from(first.clone(), copied, generation, || self.check_cancelled())?;
        Ok(differences(&self.text(module)?, &copy.text(copied)?, &first))
    }
}

/// `old`, which starts at the offset `start`, after `edits` inside it.
pub(super) fn edited(old: &str, start: usize, edits: &[TextEdit]) -> String {
    let added: usize = edits.iter().map(|edit| edit.text.len()).sum();
    let (mut text, mut copied) = (String::with_capacity(old.len() + added), 0);
    for edit in edits {
        text.extend([&old[copied..edit.range.start - start], &edit.text]);
        copied = edit.range.end - start;
    }
    text + &old[copied..]
}

/// The edits that start in `range`.
pub(super) fn edits_in(edits: &[TextEdit], range: Range<usize>) -> &[TextEdit] {
    let position = |offset| edits.partition_point(|edit| edit.range.start < offset);
    &edits[position(range.start)..position(range.end)]
}

/// `new` has the items of `old` in their order, and between them only new attribute groups. A header that the `first`
/// round settled keeps those edits, which are the finest.
fn differences(old: &str, new: &str, first: &[TextEdit]) -> Vec<TextEdit> {
    let (mut edits, mut old_items) = (Vec::new(), split(old).peekable());
    for item in split(new) {
        let text = &new[item.range];
        let is_same =
            |kept: &Item| item.kind != ItemKind::AttributeGroup || old[kept.range] == *text;
        let start = old_items.peek().map_or(old.len(), |next| next.range.start().into());
        let replaced = old_items.next_if(is_same).map_or("", |kept| &old[kept.range]);
        if replaced != text {
            let own = edits_in(first, start..start + replaced.len());
            match edited(replaced, start, own) == text {
                true => edits.extend_from_slice(own),
                false => edits.push(difference(replaced, start, text)),
            }
        }
    }
    edits
}

/// The one edit that turns `old`, which starts at the offset `start`, into `new`.
fn difference(old: &str, start: usize, new: &str) -> TextEdit {
    let before = common_length(old.chars(), new.chars());
    let after = common_length(old[before..].chars().rev(), new[before..].chars().rev());
    TextEdit {
        range: start + before..start + old.len() - after,
        text: new[before..new.len() - after].to_owned(),
    }
}

/// In bytes.
fn common_length(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}
