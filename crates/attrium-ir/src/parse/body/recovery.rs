//! Carries on after an error or an unknown instruction, so that each problem is reported once.

use attrium_syntax::{Token, TokenKind};

use super::{Builder, Mark};
use crate::parse::cursor::Parsed;
use crate::parse::locals::Meaning;
use crate::parse::opcode::Opcode;
use crate::{BlockId, Index, InstFlags, InstId, Op, Severity, Type, ValueAttrs};

impl Builder<'_> {
    fn at_named_instruction(&self) -> bool {
        self.p.at(TokenKind::Local) && self.p.peek().kind == TokenKind::Equal
    }

    /// Whether the current token plainly starts a statement or ends the function.
    fn at_statement(&self) -> bool {
        match self.p.token.kind {
            TokenKind::End | TokenKind::DebugRecord => true,
            TokenKind::Local => self.at_named_instruction(),
            TokenKind::Label => self.p.starts_line(),
            TokenKind::RightBrace => self.p.starts_line() || self.p.peek().kind == TokenKind::End,
            TokenKind::Word => self.p.starts_line() && self.p.at_opcode(),
            _ => false,
        }
    }

    /// Goes from the start of a statement to the start of the next. Failed parsing may have gone past that.
    pub fn skip_statement(&mut self, first: Token) {
        self.p.jump_to(first);
        self.p.bump();
        while !self.at_statement() {
            self.p.bump();
        }
    }

    /// Takes every name in a header that has an error for a parameter.
    pub fn skip_broken_header(&mut self, keyword: Token) {
        self.p.jump_to(keyword);
        self.p.bump();
        while !self.at_statement() {
            let token = self.p.bump();
            if token.kind == TokenKind::Local {
                self.define_broken(token);
            }
        }
    }

    fn define_broken(&mut self, name: Token) {
        let slot = self.p.local_slot(name);
        if self.p.locals.meaning(slot) == Meaning::Undefined {
            self.p.define_local(Some(name), Meaning::Broken);
        }
    }

    /// Forgets what has been read since `mark`.
    pub fn rewind(&mut self, mark: Mark) {
        self.body.operands.truncate(mark.operands);
        self.body.targets.truncate(mark.targets);
        self.body.argument_attrs.truncate(mark.argument_attrs);
        self.forward_uses.truncate(mark.forward_uses);
        self.result_attrs = ValueAttrs::NONE;
        if let Some(map) = &mut self.map {
            map.operands.truncate(mark.operands);
        }
    }

    /// Stands an unknown instruction in for one that has an error.
    pub fn recover_instruction(&mut self, first: Token, mark: Mark) {
        self.rewind(mark);
        self.p.jump_to(first);
        if self.at_named_instruction() {
            self.define_broken(first);
            self.p.bump();
            self.p.bump();
        }
        let opcode = Opcode::from_keyword(self.p.word());
        self.skip_statement(first);
        let ends_block = opcode.is_some_and(Opcode::is_terminator) || self.at_block_end();
        // Stray text between blocks is no block, and a phi's stand-in would part the phis around it.
        let is_stray = opcode.is_none()
            && self.open_block == Some(self.next_inst())
            && !self.body.blocks.is_empty();
        if ends_block || (opcode != Some(Opcode::Phi) && !is_stray) {
            let inst = self.push_placeholder();
            if let Some(map) = &mut self.map {
                map.insts.insert(inst, self.p.range_from(first));
            }
        }
        if ends_block {
            self.damaged_blocks.push(self.current_block());
            self.end_block();
        }
    }

    fn at_block_end(&self) -> bool {
        matches!(self.p.token.kind, TokenKind::Label | TokenKind::RightBrace | TokenKind::End)
    }

    fn push_placeholder(&mut self) -> InstId {
        let mark = self.mark();
        let inst = self.push_inst(Op::Unknown, Type::Void, None, mark, mark.operands);
        if let Some(map) = &mut self.map {
            map.insts.insert(inst, text_size::TextRange::empty(self.p.previous.end().into()));
        }
        inst
    }

    pub fn require_terminator(&mut self) {
        if self.open_block.is_some() {
            self.p.error(
                self.p.previous.range(),
                "expected a terminator such as `br` or `ret` to end this block",
            );
            self.end_damaged_block();
        }
    }

    pub fn end_damaged_block(&mut self) {
        if self.open_block.is_some() {
            self.push_placeholder();
            self.damaged_blocks.push(self.current_block());
            self.end_block();
        }
    }

    /// A block for the targets that name none.
    pub fn add_missing_block(&mut self) -> BlockId {
        self.open_block = Some(self.next_inst());
        self.end_damaged_block();
        BlockId::at(self.body.blocks.len() - 1)
    }

    /// Goes back to just after `keyword`. Of the diagnostics after the first `kept`, only the warnings stay.
    pub fn withdraw_instruction(&mut self, keyword: Token, mark: Mark, kept: usize) {
        let diagnostics = &mut self.p.checked.diagnostics;
        let recent = diagnostics.split_off(kept);
        diagnostics.extend(recent.into_iter().filter(|found| found.severity == Severity::Warning));
        self.rewind(mark);
        self.flags = InstFlags::empty();
        self.p.jump_to(keyword);
        self.p.bump();
    }

    pub fn unknown_instruction(&mut self, first: Token, name: Option<Token>, mark: Mark) -> Parsed {
        if self.p.at_type() || (name.is_some() && self.p.starts_line()) {
            return Err(self.p.unexpected("an instruction"));
        }
        let keyword = self.p.bump();
        if self.p.at(TokenKind::Equal) {
            return Err(self.p.error(keyword.range(), "the name of a value starts with `%`"));
        }
        self.p.warn_unknown("instruction", keyword);
        self.unknown_operands(first, name, mark)
    }

    /// Reads the rest of an unknown instruction: to the end of the line, and over any lines that carry on from it.
    pub fn unknown_operands(&mut self, first: Token, name: Option<Token>, mark: Mark) -> Parsed {
        let mut depth = 0_u32;
        while !self.at_statement() {
            let carries_on = depth > 0
                || self.p.previous.kind == TokenKind::Comma
                || matches!(self.p.word(), "to" | "unwind");
            if self.p.starts_line() && !carries_on {
                break;
            }
            let token = self.p.token;
            match token.kind {
                TokenKind::LeftParen | TokenKind::LeftBracket | TokenKind::LeftBrace => depth += 1,
                TokenKind::RightBrace if depth == 0 => break,
                TokenKind::RightParen | TokenKind::RightBracket | TokenKind::RightBrace => {
                    depth = depth.saturating_sub(1)
                }
                TokenKind::Word if self.p.spelling() == "label" => {
                    self.label()?;
                    continue;
                }
                TokenKind::Global => {
                    self.operand(&Type::Ptr(0))?;
                    continue;
                }
                TokenKind::Local => {
                    let name = self.p.name(token);
                    if self.p.locals.is_defined(&name) || !self.p.resolver.has_type(&name) {
                        let slot = self.p.local_slot(token);
                        self.push_local(slot, None, token.range());
                    }
                }
                TokenKind::UnterminatedString | TokenKind::UnterminatedComment => {
                    return Err(self.p.expected(""));
                }
                _ => {}
            }
            self.p.bump();
        }
        let ends_block = self.body.targets.len() > mark.targets || self.at_block_end();
        let ty = if name.is_some() { Type::Opaque } else { Type::Void };
        let inst = self.push_inst(Op::Unknown, ty, name, mark, self.body.operands.len());
        if let Some(map) = &mut self.map {
            map.insts.insert(inst, self.p.range_from(first));
        }
        if ends_block {
            self.end_block();
        }
        Ok(())
    }
}
