//! Types, flags and constants that a newer LLVM may have. Each costs a warning, and nothing is known about it.

use attrium_syntax::{Lexer, Token, TokenKind};

use super::constants::is_constant_word;
use super::cursor::{Parsed, Parser};
use super::types::is_type_word;
use crate::{Const, Quoted, Type};

/// Words that stand beside types and values. Where one stands in their place, something is missing or misplaced.
const NEIGHBOURS: &str = "to align addrspace x vscale unwind within from caller global constant type opaque \
    section comdat atomic volatile syncscope unordered monotonic acquire release acq_rel seq_cst \
    nuw nsw nusw exact disjoint nneg samesign inbounds fast nnan ninf nsz arcp contract reassoc afn \
    noundef zeroext signext";

impl Parser<'_> {
    /// If the parser is at a word that it does not know, the token after that and its arguments.
    pub fn after_unknown_word(&self) -> Option<Token> {
        let word = self.word();
        let is_known = is_type_word(word)
            || is_constant_word(word)
            || NEIGHBOURS.split(' ').any(|neighbour| neighbour == word);
        // A value's name is more likely to have lost its `%`.
        if word.is_empty() || is_known || self.locals.is_defined(word) {
            return None;
        }
        let (mut lexer, mut depth) = (Lexer::starting_at(self.text, self.token.end() as usize), 0);
        let mut end = self.token.end();
        loop {
            let token = lexer.next_token();
            match token.kind {
                TokenKind::LeftParen if depth > 0 || end == self.token.end() => depth += 1,
                _ if depth == 0 => return Some(token),
                TokenKind::RightParen => depth -= 1,
                TokenKind::End | TokenKind::Equal => return None,
                _ if self.has_line_end(end, token.start()) => return None,
                _ => {}
            }
            end = token.end();
        }
    }

    /// Reads a word that stands where a type should.
    #[cold]
    pub fn unknown_type(&mut self) -> Parsed<Type> {
        let Some(after) = self.after_unknown_word() else { return Err(self.expected("a type")) };
        let word = self.bump();
        self.unknown_types += 1;
        if after.kind == TokenKind::Word && is_type_word(after.text(self.text)) {
            // The error stands unless the word is part of an instruction that can be read as an unknown one.
            self.warn_unknown("flag", word);
            let found = Quoted(word.text(self.text));
            return Err(self.error(word.range(), format!("expected a type, found {found}")));
        }
        self.warn_not_understood("type", word);
        // Parentheses after a space are those of a function type.
        if self.token.start() == word.end() {
            self.skip_parentheses()?;
        }
        Ok(Type::Opaque)
    }

    /// Whether an unknown word comes next that, with its arguments, is a whole operand.
    pub fn at_unknown_constant(&self) -> bool {
        use TokenKind::*;
        !self.starts_line()
            && self.after_unknown_word().is_some_and(|after| {
                matches!(after.kind, Comma | RightParen | RightBracket | RightBrace | Greater | End)
                    || after.text(self.text) == "to"
                    || self.has_line_end(self.token.end(), after.start())
            })
    }

    /// Reads one token and any arguments.
    #[cold]
    pub fn unknown_constant(&mut self) -> Parsed<Const> {
        let first = self.bump();
        self.warn_not_understood("constant", first);
        let mut depth = u32::from(self.eat(TokenKind::LeftParen));
        while depth > 0 {
            match self.token.kind {
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                TokenKind::Global => {
                    self.symbol()?;
                    continue;
                }
                // A use of a value must not go unseen.
                TokenKind::Local if !self.resolver.has_type(&self.name(self.token)) => {
                    return Err(self.expected("a constant"));
                }
                TokenKind::End => return Err(self.expected("`)`")),
                _ => {}
            }
            self.bump();
        }
        Ok(Const::Opaque)
    }

    /// Reads a literal of any kind, if one comes next and `ty` may be an unknown type, which could have it.
    pub fn literal_of_unknown_type(&mut self, ty: &Type) -> Parsed<Option<Const>> {
        if self.unknown_types == 0 || *ty != Type::Opaque {
            return Ok(None);
        }
        match (self.token.kind, self.word()) {
            (TokenKind::Global, _) => self.symbol().map(drop)?,
            (TokenKind::Integer | TokenKind::Float, _)
            | (_, "null" | "none" | "true" | "false" | "zeroinitializer") => drop(self.bump()),
            _ => return Ok(None),
        }
        Ok(Some(Const::Opaque))
    }

    fn warn_not_understood(&mut self, what: &str, token: Token) {
        let spelling = Quoted(token.text(self.text));
        self.warn(token.range(), format!("unknown {what} {spelling}, of which nothing is assumed"));
    }
}
