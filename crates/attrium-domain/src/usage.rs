//! What may be done with a pointer, and with the pointers stored behind it. Union loses information.

use std::ops::{BitOr, BitOrAssign};

use crate::captures::{CaptureParts, Captures};
use crate::memory::Access;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Usage: u16 {
        const NULLNESS_LEAKS = 0b0001;
        const ADDRESS_LEAKS = 0b0011;
        /// A copy that we cannot follow may be read through.
        const READABLE_COPY = 0b0100;
        /// A copy that we cannot follow may be read, written or freed through.
        const WRITABLE_COPY = 0b1100 | Self::EXPOSED.bits();
        /// It becomes an integer, which counts as a capture even if no pointer is ever made of that.
        const EXPOSED = 1 << 13;
        const ESCAPES = Self::ADDRESS_LEAKS.bits() | Self::WRITABLE_COPY.bits();
        const NULLNESS_RETURNED = 0b0001 << 4;
        const ADDRESS_RETURNED = 0b0011 << 4;
        const PROVENANCE_RETURNED = 0b1100 << 4;
        const RETURNED = 0b1111 << 4;
        const READ = 1 << 8;
        const WRITE = 1 << 9;
        const FREE = 1 << 10;
        /// An atomic access with an ordering. Two such loads may differ, so for `memory(...)` it is a
        /// read and a write, although the parameter itself may still be `readonly`.
        const ORDERED = 1 << 11;
        const ACCESSES = 0b1111 << 8;
        /// The accesses are made where `null_pointer_is_valid`.
        const EVEN_IF_NULL = 1 << 12;
        /// Qualifications of an access, which no written attribute rules out.
        const QUALIFIERS = Self::ORDERED.bits() | Self::EVEN_IF_NULL.bits();
        /// A copy is stored behind the function's first parameter, or its second. Only a caller knows whether it
        /// escapes from there; to all others it does. See [`Usage::settled`].
        const BEHIND_FIRST = 1 << 14;
        const BEHIND_SECOND = 1 << 15;
        const BEHIND = Self::BEHIND_FIRST.bits() | Self::BEHIND_SECOND.bits();
    }
}

impl Usage {
    pub const BEHIND_EACH: [Self; 2] = [Self::BEHIND_FIRST, Self::BEHIND_SECOND];

    /// With a copy behind a parameter counted as an escape.
    #[must_use]
    pub fn settled(self) -> Self {
        if self.intersects(Self::BEHIND) { (self - Self::BEHIND) | Self::ESCAPES } else { self }
    }

    pub fn from_captures(captures: Captures) -> Self {
        let (other, result) = (captures.other().bits(), captures.result().bits());
        Self::from_bits_retain(u16::from(other | result << 4)).closed()
    }

    /// A copy that is out of sight may become an integer.
    fn closed(self) -> Self {
        if self.contains(Self::WRITABLE_COPY - Self::EXPOSED) { self | Self::EXPOSED } else { self }
    }

    pub fn from_access(access: Access) -> Self {
        Self::from_bits_retain(u16::from(access.bits()) << 8)
    }

    pub fn captures(self) -> Captures {
        let parts = |bits: u16| CaptureParts::from_bits_retain(bits as u8 & 0b1111);
        let all = if self.contains(Self::EXPOSED) { self | Self::ESCAPES } else { self };
        Captures::new(parts(all.bits()), parts(all.bits() >> 4))
    }

    /// What went elsewhere can also come back in the result.
    #[must_use]
    pub fn with_results(self) -> Self {
        self | Self::from_captures((self - Self::EXPOSED).captures())
    }

    pub fn access(self) -> Access {
        Access::from_bits_retain((self.bits() >> 8) as u8 & 0b11)
    }

    /// The access as `memory(...)` counts it.
    pub fn memory_access(self) -> Access {
        if self.contains(Self::ORDERED) { Access::all() } else { self.access() }
    }

    /// What is left of `self` under a written promise. A read through a `writeonly` pointer is no error but gives
    /// poison, whereas one through a `readnone` pointer is undefined. So the two halves of `readnone` must come
    /// from one source, and a read that a body is seen to make (`is_seen`) stays.
    #[must_use]
    pub fn narrowed(self, promised: Self, is_seen: bool) -> Self {
        let (known, allowed) = (self.access(), promised.access());
        // A promise that rules out a part of the capture leaves the rest of it.
        let is_limited = self.contains(Self::EXPOSED) && !promised.contains(Self::EXPOSED);
        let all = if is_limited { self | Self::ESCAPES } else { self };
        let narrowed = all & (promised | Self::QUALIFIERS);
        let may_read = match allowed {
            Access::READ => !known.is_empty(),
            Access::WRITE => known == Access::READ || is_seen && known.contains(Access::READ),
            _ => false,
        };
        if may_read { narrowed | Self::READ } else { narrowed }
    }

    /// What using a derived pointer means for its source, when one can be null and the other not.
    #[must_use]
    pub fn displaced(mut self) -> Self {
        if self.contains(Self::NULLNESS_LEAKS) {
            self |= Self::ADDRESS_LEAKS;
        }
        if self.contains(Self::NULLNESS_RETURNED) {
            self |= Self::ADDRESS_RETURNED;
        }
        self
    }

    /// What a callee that uses a pointer as `self` means for the caller, who uses the call's result as
    /// `result`. Only the parts that the callee hands back can be used through the result.
    #[must_use]
    pub fn through_call(self, result: Self) -> Self {
        let handed_back = (self & Self::RETURNED).bits();
        let mut reachable = Self::from_bits_retain(handed_back | handed_back >> 4).closed();
        let result = if self.contains(Self::RETURNED) { result } else { result.settled() };
        reachable |= Self::BEHIND;
        if self.intersects(Self::PROVENANCE_RETURNED) {
            reachable |= Self::READ | Self::QUALIFIERS;
        }
        if self.contains(Self::PROVENANCE_RETURNED) {
            reachable |= Self::ACCESSES;
        }
        (self - Self::RETURNED) | (result & reachable)
    }

    /// Adds the accesses that untracked copies allow, given all that is done through unknown pointers.
    #[must_use]
    pub fn with_copies(self, unknown_accesses: Self) -> Self {
        if self.contains(Self::WRITABLE_COPY) {
            self | unknown_accesses
        } else if self.contains(Self::READABLE_COPY) {
            self | (unknown_accesses & Self::READ)
        } else {
            self
        }
    }
}

const WORD_BYTES: i64 = 8;
const WORDS: usize = 6;

/// Bytes of memory, measured from a pointer. `None` stands for any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub offset: Option<i64>,
    pub size: Option<i64>,
}

impl Span {
    pub const ANY: Self = Self { offset: None, size: None };

    pub fn sized(offset: Option<i64>, size: Option<u32>) -> Self {
        Self { offset, size: size.map(i64::from) }
    }

    /// `None` when the span may start anywhere, or before the pointer.
    fn words(self) -> Option<std::ops::RangeInclusive<usize>> {
        let word = |offset: i64| (offset / WORD_BYTES).min(WORDS as i64 - 1) as usize;
        let start = self.offset.filter(|&offset| offset >= 0)?;
        let last = self.size.map_or(i64::MAX, |size| start.saturating_add((size - 1).max(0)));
        Some(word(start)..=word(last))
    }
}

/// The usage of whatever pointers lie in the memory behind a pointer, word by word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Contents {
    /// The last entry also stands for every later word.
    words: [Usage; WORDS],
    /// What applies at every offset, negative ones too.
    anywhere: Usage,
}

impl Contents {
    pub const UNUSED: Self = Self::everywhere(Usage::empty());
    pub const ESCAPE: Self = Self::everywhere(Usage::ESCAPES);

    pub const fn everywhere(usage: Usage) -> Self {
        Self { words: [Usage::empty(); WORDS], anywhere: usage }
    }

    pub fn within(span: Span, usage: Usage) -> Self {
        let Some(words) = span.words() else { return Self::everywhere(usage) };
        let mut contents = Self::UNUSED;
        contents.words[words].fill(usage);
        contents
    }

    pub fn at(&self, span: Span) -> Usage {
        let words = span.words().unwrap_or(0..=WORDS - 1);
        self.words[words].iter().fold(self.anywhere, |all, &word| all | word)
    }

    #[must_use]
    pub fn map(self, change: impl Fn(Usage) -> Usage) -> Self {
        Self { words: self.words.map(&change), anywhere: change(self.anywhere) }
    }

    /// Word by word, and for what applies anywhere.
    #[must_use]
    pub fn zip(self, other: Self, combine: impl Fn(Usage, Usage) -> Usage) -> Self {
        let words = std::array::from_fn(|word| combine(self.words[word], other.words[word]));
        Self { words, anywhere: combine(self.anywhere, other.anywhere) }
    }

    /// The usage of the words that are marked in `places`.
    pub fn among(&self, places: &Self) -> Usage {
        let marked = |word: &usize| !(places.words[*word] | places.anywhere).is_empty();
        (0..WORDS).filter(marked).fold(self.anywhere, |all, word| all | self.words[word])
    }

    fn word_span(word: usize, base: Option<i64>) -> Span {
        Span {
            offset: base.and_then(|base| base.checked_add(word as i64 * WORD_BYTES)),
            size: (word < WORDS - 1).then_some(WORD_BYTES),
        }
    }

    /// The same facts, measured from a pointer that lies `offset` bytes earlier.
    #[must_use]
    pub fn rebased(self, offset: Option<i64>) -> Self {
        if offset == Some(0) {
            return self;
        }
        let used = self.words.into_iter().enumerate().filter(|(_, usage)| !usage.is_empty());
        used.fold(Self::everywhere(self.anywhere), |all, (word, usage)| {
            all | Self::within(Self::word_span(word, offset), usage)
        })
    }

    /// The same, across a step that need not be `inbounds`. Enough of those add up to a lap of the address space, so
    /// what lies beyond the last word may then lie anywhere.
    #[must_use]
    pub fn rebased_by_step(mut self, offset: Option<i64>, inbounds: bool) -> Self {
        if !inbounds {
            self.anywhere |= self.words[WORDS - 1];
        }
        self.rebased(offset)
    }

    /// The usage of the source of a copy that lands on `target` in this memory.
    #[must_use]
    pub fn copied_to(&self, target: Span) -> Self {
        let mut source = Self::UNUSED;
        for word in (Span { offset: Some(0), ..target }).words().into_iter().flatten() {
            source.words[word] = self.at(Self::word_span(word, target.offset));
        }
        source
    }
}

impl BitOr for Contents {
    type Output = Self;

    fn bitor(self, rhs: Self) -> Self {
        self.zip(rhs, Usage::union)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PointerUsage {
    pub own: Usage,
    pub contents: Contents,
}

impl PointerUsage {
    pub const UNUSED: Self = Self { own: Usage::empty(), contents: Contents::UNUSED };
    pub const ESCAPES: Self = Self { own: Usage::ESCAPES, contents: Contents::ESCAPE };

    /// A usage that reads no pointers from memory, unless it lets a copy out of sight.
    pub fn plain(own: Usage) -> Self {
        let is_lost = own.intersects(Usage::READABLE_COPY | Usage::BEHIND);
        Self { own, contents: if is_lost { Contents::ESCAPE } else { Contents::UNUSED } }
    }

    /// Whether it, or a pointer behind it, is stored behind a parameter.
    pub fn is_unsettled(&self) -> bool {
        (self.own | self.contents.at(Span::ANY)).intersects(Usage::BEHIND)
    }

    /// See [`Usage::settled`].
    #[must_use]
    #[inline]
    pub fn settled(self) -> Self {
        Self { own: self.own.settled(), contents: self.contents.map(Usage::settled) }
    }

    /// A usage of which nothing more is known: what it can read, it can leak.
    pub fn opaque(own: Usage) -> Self {
        let can_read = own.intersects(Usage::READ | Usage::READABLE_COPY);
        Self { own, contents: if can_read { Contents::ESCAPE } else { Contents::UNUSED } }
    }
}

impl BitOr for PointerUsage {
    type Output = Self;

    fn bitor(self, rhs: Self) -> Self {
        Self { own: self.own | rhs.own, contents: self.contents | rhs.contents }
    }
}

impl BitOrAssign for PointerUsage {
    fn bitor_assign(&mut self, rhs: Self) {
        *self = *self | rhs;
    }
}
