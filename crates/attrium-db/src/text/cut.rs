//! Cuts a text into items, on all threads if it is long.

use std::ops::Range;
use std::sync::Arc;

use attrium_syntax::split_from;
use rayon::prelude::*;
use text_size::TextSize;

use super::item::{Item, Source};

/// The items of a longer part would take so much memory that growing their list is slow.
const PART_BYTES: usize = 256 << 10;

/// The items from `start` on, which is where one starts.
pub(super) fn items_from(text: &Arc<String>, start: usize) -> impl Iterator<Item = Item> {
    let source = Arc::new(Source(Arc::clone(text)));
    split_from(text, TextSize::new(start as u32)).map(move |item| Item::new(&source, item))
}

pub(crate) fn all_items(text: &Arc<String>) -> Vec<Item> {
    if text.len() < 2 * PART_BYTES {
        return items_from(text, 0).collect();
    }
    in_parts(text, PART_BYTES)
}

/// Each part starts at a guess. An item depends on nothing before it, so the part is right if the items before it
/// end just there.
fn in_parts(text: &Arc<String>, part_length: usize) -> Vec<Item> {
    let guesses = (part_length..text.len()).step_by(part_length);
    let guesses =
        guesses.filter_map(|from| likely_boundary(text, from..text.len().min(from + part_length)));
    let bounds: Vec<usize> = [0].into_iter().chain(guesses).chain([text.len()]).collect();
    let parts: Vec<Vec<Item>> =
        bounds.par_windows(2).map(|part| items_starting_in(text, part[0]..part[1])).collect();

    let mut items = Vec::with_capacity(parts.iter().map(Vec::len).sum());
    for (bounds, part) in bounds.windows(2).zip(parts) {
        let end = items.last().map_or(0, Item::end);
        items.extend(if end == bounds[0] { part } else { items_starting_in(text, end..bounds[1]) });
    }
    items
}

fn items_starting_in(text: &Arc<String>, range: Range<usize>) -> Vec<Item> {
    let (mut items, mut rest) = (Vec::new(), items_from(text, range.start));
    while items.last().map_or(range.start, Item::end) < range.end {
        items.extend(rest.next());
    }
    items
}

/// The start of a line in `range` that starts like a function or a metadata node.
fn likely_boundary(text: &str, range: Range<usize>) -> Option<usize> {
    let bytes = &text.as_bytes()[range.clone()];
    let mut line_starts = memchr::memchr_iter(b'\n', bytes).map(|end| end + 1);
    let start = line_starts.find(|&start| {
        bytes[start..].starts_with(b"define ") || bytes[start..].starts_with(b"!")
    })?;
    Some(range.start + start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_guesses_change_nothing() {
        let lines = [
            "define void @f() {\n",
            "  ret void\n",
            "}\n",
            "!0 = !{}\n",
            "!{}\n",
            "/*\n",
            "*/\n",
            "\"\n",
            "@é = global i8 0\n",
            "define :\n",
        ];
        let describe =
            |item: &Item| (item.kind, item.end(), item.name_range(), item.has_open_comment);
        for seed in 0..500 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let text =
                Arc::new((0..40).map(|_| lines[rng.usize(..lines.len())]).collect::<String>());
            let whole: Vec<_> = items_from(&text, 0).map(|item| describe(&item)).collect();
            let parts: Vec<_> = in_parts(&text, rng.usize(10..80)).iter().map(describe).collect();
            assert_eq!(parts, whole, "{text}");
        }
    }
}
