//! A module's text, as a chunked sequence of items that share the strings they were cut from.
//!
//! An edit rebuilds the chunks that it touches and one running total per chunk. Lines are counted
//! only when someone asks for one.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use attrium_ir::Diagnostic;
use rustc_hash::FxHashMap;

use super::item::{Item, PlacedItem, Source};

const CHUNK_ITEMS: usize = 512;
const CHUNK_BYTES: usize = 32 << 10;
/// So much deleted text may stay in memory, however short the document is.
const SPARE_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(u32);

#[derive(Clone)]
struct Placed {
    item: Item,
    chunk: u32,
    offset_in_chunk: u32,
}

#[derive(Default)]
pub struct Chunk {
    pub items: Vec<ItemId>,
    pub start: usize,
    len: usize,
    /// The offset in the chunk just after each line ending.
    line_starts: OnceLock<Vec<u32>>,
    line_endings: OnceLock<usize>,
    is_ascii: OnceLock<bool>,
    checked: Mutex<Option<CheckedChunk>>,
}

/// The diagnostics of one chunk, measured from its start.
pub(crate) struct CheckedChunk {
    /// It is all metadata, and mentions no symbol or type.
    pub is_plain_metadata: bool,
    pub version: u64,
    pub found: Vec<Diagnostic>,
}

/// A clone has computed nothing yet.
impl Clone for Chunk {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), start: self.start, len: self.len, ..Self::default() }
    }
}

impl Chunk {
    pub(crate) fn checked(&self) -> MutexGuard<'_, Option<CheckedChunk>> {
        self.checked.lock().expect("no panic under the lock")
    }
}

/// A vector whose removed entries are reused, so that ids stay small and stable.
#[derive(Clone)]
struct Slab<T> {
    entries: Vec<Option<T>>,
    free: Vec<u32>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slab<T> {
    fn insert(&mut self, value: T) -> u32 {
        let Some(id) = self.free.pop() else {
            self.entries.push(Some(value));
            return self.entries.len() as u32 - 1;
        };
        self.entries[id as usize] = Some(value);
        id
    }

    fn remove(&mut self, id: u32) -> T {
        self.free.push(id);
        self.entries[id as usize].take().expect("a live id")
    }

    fn get(&self, id: u32) -> &T {
        self.entries[id as usize].as_ref().expect("a live id")
    }

    fn get_mut(&mut self, id: u32) -> &mut T {
        self.entries[id as usize].as_mut().expect("a live id")
    }
}

#[derive(Clone, Default)]
pub struct Document {
    items: Slab<Placed>,
    chunks: Slab<Chunk>,
    order: Vec<u32>,
    len: usize,
    /// The number of line endings before each chunk, then the total.
    lines_before: OnceLock<Vec<usize>>,
    open_comments: BTreeSet<ItemId>,
    /// The bytes replaced since [`Self::release_deleted_text`] last looked.
    replaced_bytes: usize,
}

impl Document {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn placed(&self, id: ItemId) -> PlacedItem<'_> {
        PlacedItem { item: self.item(id), start: self.start_of(id) }
    }

    pub fn item(&self, id: ItemId) -> &Item {
        &self.items.get(id.0).item
    }

    pub fn start_of(&self, id: ItemId) -> usize {
        let placed = self.items.get(id.0);
        self.chunks.get(placed.chunk).start + placed.offset_in_chunk as usize
    }

    pub fn range_of(&self, id: ItemId) -> Range<usize> {
        let start = self.start_of(id);
        start..start + self.item(id).len()
    }

    pub fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.order.iter().map(|&chunk| self.chunks.get(chunk))
    }

    pub fn items(&self) -> impl Iterator<Item = ItemId> {
        self.chunks().flat_map(|chunk| chunk.items.iter().copied())
    }

    /// The items from the one that holds `offset` on. The last item also holds the end of the text.
    pub fn items_from(&self, offset: usize) -> impl Iterator<Item = ItemId> {
        let position = self.chunk_at(offset);
        let skipped = self.order.get(position).map_or(0, |&chunk| {
            let items = &self.chunks.get(chunk).items;
            items.partition_point(|&item| self.start_of(item) <= offset) - 1
        });
        let chunks = self.order[position..].iter().map(|&chunk| self.chunks.get(chunk));
        chunks.flat_map(|chunk| &chunk.items).skip(skipped).copied()
    }

    pub fn item_at(&self, offset: usize) -> Option<ItemId> {
        self.items_from(offset).next()
    }

    /// The items that overlap `range`.
    pub fn items_in(&self, range: Range<usize>) -> impl Iterator<Item = ItemId> {
        let end = if range.is_empty() { 0 } else { range.end };
        self.items_from(range.start).take_while(move |&item| self.start_of(item) < end)
    }

    /// The text of `range`, an item at a time. Both ends must be [boundaries](Self::is_boundary).
    pub fn pieces(&self, range: Range<usize>) -> impl Iterator<Item = &str> {
        self.items_in(range.clone()).map(move |id| {
            let (start, text) = (self.start_of(id), self.item(id).text());
            &text[range.start.saturating_sub(start)..text.len().min(range.end - start)]
        })
    }

    /// The width of `range`, if each ASCII character has width 1. A long line of those is not read.
    pub fn width(&self, range: Range<usize>, width_of: impl Fn(char) -> usize) -> usize {
        let chunks = self.order[self.chunk_at(range.start)..].iter().map(|&id| self.chunks.get(id));
        let width_in = |chunk: &Chunk| {
            let part = range.start.max(chunk.start)..range.end.min(chunk.start + chunk.len);
            let is_ascii = || chunk.items.iter().all(|&id| self.item(id).text().is_ascii());
            match chunk.is_ascii.get_or_init(is_ascii) {
                true => part.len(),
                false => self.pieces(part).flat_map(str::chars).map(&width_of).sum(),
            }
        };
        chunks.take_while(|chunk| chunk.start < range.end).map(width_in).sum()
    }

    /// Whether `offset` is inside the text or at its end, and not inside a character.
    pub fn is_boundary(&self, offset: usize) -> bool {
        self.item_at(offset).map_or(offset == 0, |id| {
            self.item(id).text().is_char_boundary(offset - self.start_of(id))
        })
    }

    /// Where the first item with a `/*` that is never closed starts.
    pub(super) fn first_open_comment(&self) -> Option<usize> {
        self.open_comments.iter().map(|&item| self.start_of(item)).min()
    }

    pub fn line_count(&self) -> usize {
        self.lines_before()[self.order.len()] + 1
    }

    pub fn line_of(&self, offset: usize) -> usize {
        let position = self.chunk_at(offset);
        let Some(&chunk) = self.order.get(position) else { return 0 };
        let chunk = self.chunks.get(chunk);
        let starts = self.line_starts(chunk);
        self.lines_before()[position]
            + starts.partition_point(|&start| chunk.start + start as usize <= offset)
    }

    pub fn line_start(&self, line: usize) -> Option<usize> {
        if line == 0 {
            return Some(0);
        }
        let before = self.lines_before();
        let position = before.partition_point(|&count| count < line) - 1;
        let chunk = self.chunks.get(*self.order.get(position)?);
        Some(chunk.start + self.line_starts(chunk)[line - 1 - before[position]] as usize)
    }

    /// Replaces the whole items that tile `range`, and returns the ids of the new ones.
    pub(crate) fn splice(&mut self, range: Range<usize>, new: Vec<Item>) -> Vec<ItemId> {
        // Taking in the chunk after the range as well lets small chunks merge.
        let positions =
            self.chunk_at(range.start)..self.order.len().min(self.chunk_at(range.end) + 2);
        let (mut sequence, mut after) = (Vec::new(), Vec::new());
        for position in positions.clone() {
            let chunk = self.chunks.remove(self.order[position]);
            for id in chunk.items {
                let start = chunk.start + self.items.get(id.0).offset_in_chunk as usize;
                if start < range.start {
                    sequence.push(id);
                } else if start >= range.end {
                    after.push(id);
                } else {
                    self.items.remove(id.0);
                    self.open_comments.remove(&id);
                }
            }
        }
        self.items.entries.reserve(new.len().saturating_sub(self.items.free.len()));
        let added: Vec<ItemId> = new.into_iter().map(|item| self.insert(item)).collect();
        sequence.extend(added.iter().chain(&after));

        let chunks = self.pack(&sequence);
        let mut start = positions.start.checked_sub(1).map_or(0, |previous| {
            let previous = self.chunks.get(self.order[previous]);
            previous.start + previous.len
        });
        self.order.splice(positions.clone(), chunks);
        for &chunk in &self.order[positions.start..] {
            let chunk = self.chunks.get_mut(chunk);
            chunk.start = start;
            start += chunk.len;
        }
        self.len = start;
        self.lines_before.take();
        self.replaced_bytes += range.len();
        self.release_deleted_text();
        added
    }

    /// An item keeps all the text that it was cut from. If most of that has been deleted, this copies the rest.
    fn release_deleted_text(&mut self) {
        let allowance = 2 * self.len + SPARE_BYTES;
        if self.replaced_bytes <= allowance {
            return;
        }
        self.replaced_bytes = 0;
        let sources = self.items().map(|id| self.item(id).source());
        let lengths: FxHashMap<_, _> =
            sources.map(|text| (Arc::as_ptr(text), text.len())).collect();
        if lengths.values().sum::<usize>() > allowance {
            let source = Arc::new(Source(Arc::new(self.pieces(0..self.len).collect())));
            for placed in self.items.entries.iter_mut().flatten() {
                let start = self.chunks.get(placed.chunk).start + placed.offset_in_chunk as usize;
                placed.item.move_to(&source, start);
            }
        }
    }

    fn insert(&mut self, item: Item) -> ItemId {
        let has_open_comment = item.has_open_comment;
        let id = ItemId(self.items.insert(Placed { item, chunk: 0, offset_in_chunk: 0 }));
        if has_open_comment {
            self.open_comments.insert(id);
        }
        id
    }

    fn pack(&mut self, sequence: &[ItemId]) -> Vec<u32> {
        let mut chunks: Vec<u32> = Vec::new();
        for &id in sequence {
            let placed = self.items.get_mut(id.0);
            let has_room = |chunk: &Chunk| {
                chunk.items.len() < CHUNK_ITEMS && chunk.len + placed.item.len() <= CHUNK_BYTES
            };
            if !chunks.last().is_some_and(|&last| has_room(self.chunks.get(last))) {
                chunks.push(self.chunks.insert(Chunk::default()));
            }
            placed.chunk = chunks[chunks.len() - 1];
            let chunk = self.chunks.get_mut(placed.chunk);
            placed.offset_in_chunk = chunk.len as u32;
            chunk.len += placed.item.len();
            chunk.items.push(id);
        }
        chunks
    }

    /// The place in `order` of the chunk that holds `offset`.
    fn chunk_at(&self, offset: usize) -> usize {
        let next = self.order.partition_point(|&chunk| self.chunks.get(chunk).start <= offset);
        next.saturating_sub(1)
    }

    fn line_starts<'a>(&self, chunk: &'a Chunk) -> &'a [u32] {
        chunk.line_starts.get_or_init(|| {
            let mut starts = Vec::new();
            for id in &chunk.items {
                let placed = self.items.get(id.0);
                let text = placed.item.text().as_bytes();
                let ends = memchr::memchr2_iter(b'\n', b'\r', text)
                    .filter(|&end| !text[end..].starts_with(b"\r\n"));
                starts.extend(ends.map(|end| placed.offset_in_chunk + end as u32 + 1));
            }
            starts
        })
    }

    /// Counting is far faster than listing, and most chunks are never asked for a line.
    fn line_endings(&self, chunk: &Chunk) -> usize {
        *chunk.line_endings.get_or_init(|| {
            let texts = || chunk.items.iter().map(|&id| self.item(id).text().as_bytes());
            if texts().any(|text| memchr::memchr(b'\r', text).is_some()) {
                return self.line_starts(chunk).len();
            }
            texts().map(|text| memchr::memchr_iter(b'\n', text).count()).sum()
        })
    }

    fn lines_before(&self) -> &[usize] {
        self.lines_before.get_or_init(|| {
            let totals = self.chunks().scan(0, |total, chunk| {
                *total += self.line_endings(chunk);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        })
    }
}
