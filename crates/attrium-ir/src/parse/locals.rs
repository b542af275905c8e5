//! The names and numbers of a function's values and blocks, which share one scope.

use std::borrow::Cow;

use attrium_syntax::short_number;
use rustc_hash::FxHashMap;
use text_size::TextRange;

use crate::{BlockId, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// Only used so far.
    Undefined,
    Value(Value),
    Block(BlockId),
    /// Defined by text that has an error. Any use of it passes, so that the error is reported once.
    Broken,
}

/// An index into [`Locals::slots`].
pub(super) type SlotId = u32;

pub(super) struct Slot {
    pub meaning: Meaning,
    pub first_mention: TextRange,
}

#[derive(Default)]
pub(super) struct Locals<'a> {
    pub is_in_function: bool,
    pub slots: Vec<Slot>,
    pub named: FxHashMap<Cow<'a, str>, SlotId>,
    /// By number, up to `most_numbers`. A larger one goes in `named`, so that it costs no memory.
    pub numbered: Vec<Option<SlotId>>,
    pub most_numbers: usize,
    /// What the next unnamed value or block is called.
    pub next_number: u32,
}

#[inline]
pub(super) fn as_number(name: &str) -> Option<u32> {
    if name.as_bytes().first()?.is_ascii_digit() {
        short_number(name.as_bytes()).or_else(|| name.parse().ok())
    } else {
        None
    }
}

impl<'a> Locals<'a> {
    /// Opens the scope of a function whose text has this many bytes.
    pub fn enter_function(&mut self, length: usize) {
        self.is_in_function = true;
        self.slots.reserve(length / 48);
        self.numbered = vec![None; length / 64];
        self.most_numbers = length / 16;
    }

    pub fn is_defined(&self, name: &str) -> bool {
        let numbered = as_number(name).and_then(|number| *self.numbered.get(number as usize)?);
        let slot = numbered.or_else(|| self.named.get(name).copied());
        slot.is_some_and(|slot| self.meaning(slot) != Meaning::Undefined)
    }

    #[inline]
    pub fn meaning(&self, slot: SlotId) -> Meaning {
        self.slots[slot as usize].meaning
    }

    pub fn slot(&mut self, name: Cow<'a, str>, mention: TextRange) -> SlotId {
        match as_number(&name) {
            Some(number) => self.numbered_slot(number, mention),
            None => self.named_slot(name, mention),
        }
    }

    #[inline]
    pub fn named_slot(&mut self, name: Cow<'a, str>, mention: TextRange) -> SlotId {
        if self.named.capacity() == 0 {
            self.named.reserve(self.slots.capacity());
        }
        *self.named.entry(name).or_insert_with(|| new_slot(&mut self.slots, mention))
    }

    #[inline(always)]
    pub fn numbered_slot(&mut self, number: u32, mention: TextRange) -> SlotId {
        match self.numbered.get_mut(number as usize) {
            Some(slot) => *slot.get_or_insert_with(|| new_slot(&mut self.slots, mention)),
            None => self.slot_beyond_table(number, mention),
        }
    }

    #[cold]
    pub fn slot_beyond_table(&mut self, number: u32, mention: TextRange) -> SlotId {
        if number as usize >= self.most_numbers {
            return self.named_slot(number.to_string().into(), mention);
        }
        self.numbered.resize(self.most_numbers.min(2 * number as usize + 1), None);
        self.numbered_slot(number, mention)
    }
}

pub(super) fn new_slot(slots: &mut Vec<Slot>, first_mention: TextRange) -> SlotId {
    slots.push(Slot { meaning: Meaning::Undefined, first_mention });
    slots.len() as SlotId - 1
}
