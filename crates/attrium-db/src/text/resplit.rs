//! Turns a text edit into a replacement of whole items, by splitting only the text around it.

use std::ops::Range;
use std::sync::Arc;

use attrium_syntax::GlobalNumbers;

use super::cut::{all_items, items_from};
use super::document::Document;
use super::item::Item;

/// New items for the old ones that tile `range`.
pub struct Replacement {
    pub(crate) range: Range<usize>,
    pub(crate) items: Vec<Item>,
}

impl Replacement {
    pub fn of_everything(document: &Document, text: String) -> Self {
        Self { range: 0..document.len(), items: all_items(&Arc::new(text)) }
    }

    /// Treats `text` as an edit when little has changed, as with an editor that sends whole files.
    pub fn of_text(document: &Document, text: String) -> Self {
        let old: Vec<&str> = document.items().map(|id| document.item(id).text()).collect();
        let mut rest = text.as_str();
        let leading =
            old.iter().map_while(|item| rest.strip_prefix(item).map(|r| rest = r)).count();
        let start = text.len() - rest.len();
        let mut end = document.len();
        for item in old[leading..].iter().rev() {
            let Some(shorter) = rest.strip_suffix(item) else { break };
            (rest, end) = (shorter, end - item.len());
        }
        if rest.len() < text.len() / 4 {
            Self::of_edit(document, start..end, rest)
        } else {
            Self::of_everything(document, text)
        }
    }

    pub fn of_edit(document: &Document, edited: Range<usize>, text: &str) -> Self {
        let mut start = context_start(document, edited.start);
        let mut following = 1;
        loop {
            // The items from `resume` on are kept if the new text has a boundary there too.
            let resume = document
                .items_from(edited.end)
                .nth(following)
                .map_or(document.len(), |item| document.start_of(item));
            let end = context_end(document, resume);
            let before = document.pieces(start..edited.start);
            let window: String =
                before.chain([text]).chain(document.pieces(edited.end..end)).collect();

            let open_comment = document.first_open_comment().filter(|&open| open < start);
            if let Some(open) = open_comment.filter(|_| window.contains("*/")) {
                start = context_start(document, open);
                continue;
            }

            let wanted = window.len() - (end - resume);
            let (mut items, mut length) = (Vec::new(), 0);
            for item in items_from(&Arc::new(window), 0) {
                if length >= wanted {
                    break;
                }
                length += item.len();
                items.push(item);
            }
            let may_close_later =
                end < document.len() && items.iter().any(|item| item.has_open_comment);
            if length == wanted && !may_close_later {
                return Self { range: start..resume, items }.trimmed(document);
            }
            following *= 4;
        }
    }

    /// The same change as a replacement of every item, with each `@""` numbered anew. Any edit may move those numbers.
    pub(crate) fn with_implicit_numbers(self, document: &Document) -> Self {
        let kept = |range| document.items_in(range).map(|id| document.item(id).clone());
        let (before, after) = (kept(0..self.range.start), kept(self.range.end..document.len()));
        let mut items: Vec<Item> = before.chain(self.items).chain(after).collect();
        let mut numbers = GlobalNumbers::default();
        items.iter_mut().for_each(|item| item.count_in(&mut numbers));
        Self { range: 0..document.len(), items }
    }

    /// Leaves out the items at either end that did not change.
    fn trimmed(mut self, document: &Document) -> Self {
        let mut old: Vec<&Item> =
            document.items_in(self.range.clone()).map(|id| document.item(id)).collect();
        while let Some(last) =
            old.pop_if(|old| self.items.last().is_some_and(|new| new.same_as(old)))
        {
            self.range.end -= last.len();
            self.items.pop();
        }
        let same = old.iter().zip(&self.items).take_while(|(old, new)| old.same_as(new)).count();
        self.range.start += self.items.drain(..same).map(|item| item.len()).sum::<usize>();
        self
    }
}

/// An item's extent depends on the next item and on the rest of the line where that one starts. So
/// the first item that an edit at `offset` can change is the one before the start of its line.
fn context_start(document: &Document, offset: usize) -> usize {
    let mut start = offset;
    let mut has_line_start = false;
    while let Some(item) = start.checked_sub(1).and_then(|previous| document.item_at(previous)) {
        let item_start = document.start_of(item);
        if has_line_start {
            return item_start;
        }
        has_line_start = document.item(item).text()[..start - item_start].contains('\n');
        start = item_start;
    }
    0
}

/// The end of the text that decides whether `boundary` is one.
fn context_end(document: &Document, boundary: usize) -> usize {
    let mut items = document.items_from(boundary);
    let last = items.find(|&item| document.item(item).text().contains('\n'));
    last.map_or(document.len(), |item| document.range_of(item).end)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAGMENTS: &[&str] = &[
        "define void @f() {\n  ret void\n}\n",
        "declare void @g()\n",
        "@x = global i8 0\n",
        "!0 = !{}\n",
        "%T = type { i8 }\n",
        "attributes #0 = { cold }",
        "define ",
        "@x",
        "%T",
        "!1",
        " = ",
        "=",
        "type",
        "target",
        " triple",
        "attributes",
        " #1",
        ":",
        "{",
        "}",
        ")",
        "\"",
        ";",
        "/*",
        "*/",
        "/",
        "*",
        "\n",
        "\n",
        "\r\n",
        " ",
        "é",
    ];

    fn fragments(rng: &mut fastrand::Rng, count: usize) -> String {
        (0..count).map(|_| FRAGMENTS[rng.usize(..FRAGMENTS.len())]).collect()
    }

    fn check_session(seed: u64, mut text: String, edits: usize) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut document = Document::default();
        let first = Replacement::of_everything(&document, text.clone());
        document.splice(first.range, first.items);
        for _ in 0..edits {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.floor_char_boundary(start + rng.choice([0, 0, 1, 2, 5, 40]).unwrap());
            let count = rng.usize(..3);
            let inserted = fragments(&mut rng, count);
            let old = text.clone();
            text.replace_range(start..end, &inserted);
            let replacement = match rng.usize(..5) {
                0 => Replacement::of_text(&document, text.clone()),
                _ => Replacement::of_edit(&document, start..end, &inserted),
            };
            document.splice(replacement.range, replacement.items);

            let describe = |item: &Item| {
                (item.kind, item.text().to_owned(), item.name_range(), item.has_open_comment)
            };
            let found: Vec<_> = document.items().map(|id| describe(document.item(id))).collect();
            let fresh: Vec<_> =
                items_from(&Arc::new(text.clone()), 0).map(|item| describe(&item)).collect();
            assert_eq!(found, fresh, "seed {seed}: {start}..{end} of {old:?} to {inserted:?}");

            let breaks = text[..start].match_indices(['\n', '\r']).map(|(at, _)| at);
            let breaks: Vec<_> = breaks.filter(|&at| !text[at..].starts_with("\r\n")).collect();
            assert_eq!(document.line_of(start), breaks.len());
            assert_eq!(
                document.line_start(breaks.len()),
                Some(breaks.last().map_or(0, |at| at + 1))
            );
            assert_eq!(document.line_start(document.line_count()), None);
        }
    }

    #[test]
    fn edited_text_splits_as_fresh_text_does() {
        for seed in 0..1500 {
            check_session(seed, fragments(&mut fastrand::Rng::with_seed(!seed), 20), 30);
        }
    }

    #[test]
    fn a_surviving_item_does_not_keep_deleted_text() {
        let (mut document, line) = (Document::default(), "!0 = !{}\n");
        let all = Replacement::of_everything(&document, line.repeat(20_000));
        let original = Arc::downgrade(all.items[0].source());
        document.splice(all.range, all.items);
        let most = Replacement::of_edit(&document, 9 * line.len()..document.len(), "");
        document.splice(most.range, most.items);
        assert!(original.upgrade().is_none());
        assert_eq!(document.pieces(0..document.len()).collect::<String>(), line.repeat(9));
    }

    #[test]
    fn edits_may_cross_chunks() {
        check_session(0, "!0 = !{}\n".repeat(1600), 400);
    }
}
