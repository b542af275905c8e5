//! Defines and looks up the local names of the function that is being parsed.

use attrium_syntax::{Token, TokenKind, canonical_name};
use text_size::TextRange;

use super::cursor::Parser;
use super::locals::{Meaning, Slot, SlotId, as_number};
use crate::Quoted;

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
