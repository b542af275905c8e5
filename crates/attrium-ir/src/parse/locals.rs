//! The names and numbers of a function's values and blocks, which share one scope.

use std::borrow::Cow;

use attrium_syntax::{Token, TokenKind, canonical_name, short_number};
use rustc_hash::FxHashMap;
use text_size::TextRange;

use super::cursor::Parser;
use crate::{BlockId, Quoted, Value};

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
    named: FxHashMap<Cow<'a, str>, SlotId>,
    /// By number, up to `most_numbers`. A larger one goes in `named`, so that it costs no memory.
    numbered: Vec<Option<SlotId>>,
    most_numbers: usize,
    /// What the next unnamed value or block is called.
    pub next_number: u32,
}

#[inline]
fn as_number(name: &str) -> Option<u32> {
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

    fn slot(&mut self, name: Cow<'a, str>, mention: TextRange) -> SlotId {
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
    fn slot_beyond_table(&mut self, number: u32, mention: TextRange) -> SlotId {
        if number as usize >= self.most_numbers {
            return self.named_slot(number.to_string().into(), mention);
        }
        self.numbered.resize(self.most_numbers.min(2 * number as usize + 1), None);
        self.numbered_slot(number, mention)
    }
}

fn new_slot(slots: &mut Vec<Slot>, first_mention: TextRange) -> SlotId {
    slots.push(Slot { meaning: Meaning::Undefined, first_mention });
    slots.len() as SlotId - 1
}

impl<'a> Parser<'a> {
    /// The slot of `%name`.
    #[inline]
    pub fn local_slot(&mut self, token: Token) -> SlotId {
        match self.short_number(token, 1) {
            Some(number) => self.locals.numbered_slot(number, token.range()),
            None => self.locals.slot(self.name(token), token.range()),
        }
    }

    /// Defines the name that `%name` or `name:` spells, or the next number if there is no token.
    #[inline]
    pub fn define_local(&mut self, token: Option<Token>, meaning: Meaning) {
        // Nearly every value that clang defines is the next number.
        let next = self.locals.next_number;
        if let Some(token) = token
            && token.kind == TokenKind::Local
            && self.short_number(token, 1) == Some(next)
            && let Some(slot @ None) = self.locals.numbered.get_mut(next as usize)
        {
            *slot = Some(self.locals.slots.len() as SlotId);
            self.locals.slots.push(Slot { meaning, first_mention: token.range() });
            self.locals.next_number += 1;
        } else {
            self.define_other_local(token, meaning);
        }
    }

    fn define_other_local(&mut self, token: Option<Token>, meaning: Meaning) {
        let next = self.locals.next_number;
        let Some(token) = token else {
            let slot = self.locals.numbered_slot(next, TextRange::default());
            self.locals.slots[slot as usize].meaning = meaning;
            self.locals.next_number = next.saturating_add(1);
            return;
        };
        let spelling = self.local_spelling(token);
        let number = as_number(spelling);
        let slot = match number {
            Some(number) => self.locals.numbered_slot(number, token.range()),
            None => self.locals.named_slot(canonical_name(spelling), token.range()),
        };
        if self.locals.meaning(slot) != Meaning::Undefined {
            return self.already_defined(token, number.is_some());
        }
        self.locals.slots[slot as usize].meaning = meaning;
        match number {
            Some(number) if number < next => self.number_too_low(token),
            Some(number) => self.locals.next_number = number.saturating_add(1),
            None => {}
        }
    }

    #[cold]
    fn already_defined(&mut self, token: Token, is_number: bool) {
        let name = Quoted(format!("%{}", self.local_spelling(token)));
        let mut message = format!("{name} is already defined");
        if is_number {
            let next = self.locals.next_number;
            message += &format!(
                "; unnamed values and blocks take numbers too, and the next free one is {next}"
            );
        }
        self.error(token.range(), message);
    }

    #[cold]
    fn number_too_low(&mut self, token: Token) {
        let next = self.locals.next_number;
        self.error(
            token.range(),
            format!("numbers must rise, so this one must be at least {next}"),
        );
    }

    /// `%name` or `name:` without its sigil or colon.
    #[inline]
    pub fn local_spelling(&self, token: Token) -> &'a str {
        let (start, end) = (token.start() as usize, token.end() as usize);
        if token.kind == TokenKind::Label {
            &self.text[start..end - 1]
        } else {
            &self.text[start + 1..end]
        }
    }
}
