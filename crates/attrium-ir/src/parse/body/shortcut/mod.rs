//! Reads the commonest instructions without tokens, when they are laid out as LLVM prints them. That is nine
//! lines in ten, and several times faster.
//!
//! Invariant: it builds just what the parser would, or else changes nothing that the parser would not. It gives up
//! at any diagnostic, so every rule that rejects a line has its message in the parser alone.

mod instructions;
mod operands;
#[cfg(test)]
mod tests;

use attrium_domain::Alignment;
use attrium_syntax::{Token, TokenKind};
use text_size::TextRange;

use super::{Builder, Mark, Operation};
use crate::parse::cursor::{Parsed, Parser};
use crate::parse::printed::Printed;
use crate::{InstFlags, Op};

struct Shortcut<'b, 'a> {
    builder: &'b mut Builder<'a>,
    text: Printed<'a>,
    /// How many diagnostics there were before the instruction.
    diagnostics: usize,
}

impl Builder<'_> {
    /// Reads an instruction up to its attachments, or else leaves the parser where it was.
    #[inline]
    pub fn printed_operation(&mut self, mark: Mark) -> Option<Operation> {
        let (previous, first) = (self.p.previous, self.p.token);
        let (diagnostics, unknown_types) = (self.p.checked.diagnostics.len(), self.p.unknown_types);
        let name = (first.kind == TokenKind::Local).then_some(first);
        let text = Printed::new(self.p.text, name.map_or(first.start(), Token::end) as usize);
        let mut shortcut = Shortcut { builder: self, text, diagnostics };
        if (name.is_none() || shortcut.text.eat(b" = "))
            && let Some((op, ty)) = shortcut.instruction()
        {
            let is_terminator = matches!(op, Op::Jump | Op::Branch | Op::Invoke(_));
            return Some(Operation { name, op, ty, is_terminator });
        }
        self.rewind(mark);
        (self.flags, self.align) = (InstFlags::empty(), Alignment::ONE);
        self.p.checked.diagnostics.truncate(diagnostics);
        self.p.unknown_types = unknown_types;
        self.p.previous = previous;
        self.p.jump_to(first);
        None
    }

    /// Reads any `, !dbg !N` and `, !tbaa !N` that come next. Gives the `N` of the last `!dbg`.
    #[inline]
    pub fn printed_attachments(&mut self) -> Option<u32> {
        let mut text = Printed::new(self.p.text, self.p.token.start() as usize);
        let (mut last, mut debug_location) = (None, None);
        loop {
            let is_tbaa = text.eat(b", !tbaa ");
            if !is_tbaa && !text.eat(b", !dbg ") {
                break;
            }
            let Some(reference @ (number, start)) = text.metadata_reference() else { break };
            self.p.checked.metadata_references.push(reference);
            if is_tbaa {
                self.note_tbaa(number);
            } else {
                debug_location = Some(number);
            }
            last = Some(Token::new(TokenKind::MetadataId, start.into(), text.offset()));
        }
        if let Some(last) = last {
            self.p.continue_after(last);
        }
        debug_location
    }

    /// Reads `#dbg_declare(ptr %slot, !1, !DIExpression(), !2)`, or else leaves the parser where it was.
    pub fn printed_debug_record(&mut self) -> Option<()> {
        let mut text = Printed::new(self.p.text, self.p.token.end() as usize);
        text.expect(b"(ptr ")?;
        let (slot, _) = text.local()?;
        text.expect(b", ")?;
        let variable = text.metadata_reference()?;
        text.expect(b", !DIExpression(), ")?;
        let location = text.metadata_reference()?;
        text.expect(b")")?;
        self.p.local_slot(slot);
        self.p.checked.metadata_references.extend([variable, location]);
        self.p.continue_after(Token::new(TokenKind::RightParen, text.offset() - 1, text.offset()));
        Some(())
    }
}

impl<'a> Shortcut<'_, 'a> {
    /// Moves the parser here, provided that the instruction is valid and certain to go no further. After this
    /// nothing may fail, and before it nothing may be done that cannot be undone.
    #[inline]
    fn end(&mut self, is_terminator: bool) -> Option<()> {
        self.hand_over();
        let p = &self.builder.p;
        let ends = match (self.text.rest(), p.token.kind) {
            ([b',', b' ', b'!', b'a'..=b'z', ..], _) => true,
            ([b'\n' | b'\r', ..], TokenKind::Local | TokenKind::DebugRecord) => true,
            // A missing terminator is reported at the last token, which is not known here.
            ([b'\n' | b'\r', ..], TokenKind::Label | TokenKind::RightBrace) => is_terminator,
            ([b'\n' | b'\r', ..], _) => p.at_opcode(),
            _ => false,
        };
        (ends && p.checked.diagnostics.len() == self.diagnostics).then_some(())
    }

    /// What has been read since `start`.
    #[inline(always)]
    fn range_from(&self, start: usize) -> TextRange {
        attrium_syntax::range(start, self.text.offset())
    }

    #[inline(always)]
    fn hand_over(&mut self) {
        let here = self.text.offset();
        self.builder.p.continue_after(Token::new(TokenKind::Unknown, here, here));
    }

    /// Lets the parser read the next phrase. After a warning it might divide the rest otherwise, and skip names that
    /// would be noted here.
    #[inline]
    fn parsed<T>(&mut self, phrase: impl FnOnce(&mut Parser<'a>) -> Parsed<T>) -> Option<T> {
        self.hand_over();
        let p = &mut self.builder.p;
        let parsed = phrase(p).ok().filter(|_| p.checked.diagnostics.len() == self.diagnostics)?;
        self.text = Printed::new(p.text, p.previous.end() as usize);
        Some(parsed)
    }
}
