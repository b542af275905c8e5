//! Metadata. Specialised nodes such as `!DILocation` are read by their shape, whatever their fields.

use std::sync::Arc;

use attrium_syntax::{TokenKind, unescape};

use super::cursor::{Parsed, Parser};
use crate::{Const, MetadataNode, MetadataOperand, Type};

impl Parser<'_> {
    /// Consumes `!N`.
    #[inline]
    pub fn metadata_reference(&mut self) -> Parsed<u32> {
        let start = self.token.start();
        let number = self.sigil_number()?;
        self.checked.metadata_references.push((number, start.into()));
        Ok(number)
    }

    /// Checks metadata whose contents nothing reads.
    pub fn skip_metadata(&mut self) -> Parsed {
        let keeps_values = std::mem::replace(&mut self.keeps_values, false);
        let operand = self.metadata_operand();
        self.keeps_values = keeps_values;
        operand.map(drop)
    }

    pub fn metadata_operand(&mut self) -> Parsed<MetadataOperand> {
        match self.token.kind {
            TokenKind::MetadataId => self.metadata_reference().map(MetadataOperand::Reference),
            TokenKind::Bang if self.peek().kind == TokenKind::String => {
                self.bump();
                self.metadata_string()
            }
            TokenKind::Bang | TokenKind::MetadataName => {
                let node = self.nested(Self::metadata_node)?;
                Ok(if self.keeps_values {
                    MetadataOperand::Inline(Arc::new(node))
                } else {
                    MetadataOperand::Other
                })
            }
            TokenKind::Word if self.spelling() == "null" => {
                self.bump();
                Ok(MetadataOperand::Other)
            }
            _ if self.at_type() || self.at_value_of_unknown_type() => {
                self.nested(Self::value_as_metadata)
            }
            _ => Err(self.expected("metadata")),
        }
    }

    fn at_value_of_unknown_type(&self) -> bool {
        use TokenKind::*;
        self.at(Word)
            && matches!(self.peek().kind, Local | Global | Integer | Float | Word | LeftParen)
    }

    fn metadata_string(&mut self) -> Parsed<MetadataOperand> {
        let string = self.string()?;
        Ok(match self.keeps_values {
            true => MetadataOperand::String(String::from_utf8_lossy(&unescape(string)).into()),
            false => MetadataOperand::Other,
        })
    }

    fn value_as_metadata(&mut self) -> Parsed<MetadataOperand> {
        let ty = self.ty()?;
        if self.at(TokenKind::Local) && self.locals.is_in_function {
            // This is not a use, but the name must exist.
            let token = self.bump();
            self.local_slot(token);
            return Ok(MetadataOperand::Other);
        }
        if ty == Type::Metadata {
            return Err(self.error(
                self.previous.range(),
                "metadata is written here without the type `metadata`",
            ));
        }
        Ok(match self.constant(&ty)? {
            Const::Int(int) => MetadataOperand::Int(int),
            Const::Address { symbol, offset: 0, .. } => MetadataOperand::Symbol(symbol),
            _ => MetadataOperand::Other,
        })
    }

    /// `!{...}` or `!Kind(...)`.
    pub fn metadata_node(&mut self) -> Parsed<MetadataNode> {
        let mut operands = Vec::new();
        let mut keep = |p: &Self, name: &str, operand| {
            if p.keeps_values {
                operands.push((name.into(), operand));
            }
        };
        let mut kind = "";
        if self.at(TokenKind::MetadataName) {
            kind = &self.bump().text(self.text)[1..];
            self.expect(TokenKind::LeftParen)?;
            self.list(TokenKind::RightParen, |p| {
                let name = if p.at(TokenKind::Label) { p.bump().text(p.text) } else { "" };
                let operand = p.field_value()?;
                keep(p, name.trim_end_matches(':'), operand);
                Ok(())
            })?;
        } else if self.eat(TokenKind::Bang) {
            self.expect(TokenKind::LeftBrace)?;
            self.list(TokenKind::RightBrace, |p| {
                p.metadata_operand().map(|operand| keep(p, "", operand))
            })?;
        } else {
            return Err(self.expected("a metadata node such as `!{...}`"));
        }
        Ok(MetadataNode {
            is_distinct: false,
            kind: if self.keeps_values { kind.into() } else { Box::default() },
            operands: operands.into(),
        })
    }

    #[inline]
    fn field_value(&mut self) -> Parsed<MetadataOperand> {
        let value = match self.token.kind {
            TokenKind::String => return self.metadata_string(),
            TokenKind::Integer if self.keeps_values => MetadataOperand::Int(self.integer(64)?),
            TokenKind::Integer | TokenKind::Word
                if !self.at_type() && !self.at_value_of_unknown_type() =>
            {
                self.bump();
                MetadataOperand::Other
            }
            TokenKind::LeftBrace if self.previous.kind == TokenKind::Label => {
                self.bump();
                self.list(TokenKind::RightBrace, Self::skip_metadata)?;
                MetadataOperand::Other
            }
            _ => return self.metadata_operand(),
        };
        // `DIFlagA | DIFlagB`
        while self.eat(TokenKind::Bar) {
            if !self.eat(TokenKind::Integer) {
                self.expect(TokenKind::Word)?;
            }
        }
        Ok(value)
    }

    /// The node that `operand` is or refers to.
    pub fn resolve_node(&self, operand: &MetadataOperand) -> Option<Arc<MetadataNode>> {
        match operand {
            MetadataOperand::Reference(number) => self.resolver.metadata(*number),
            MetadataOperand::Inline(node) => Some(Arc::clone(node)),
            _ => None,
        }
    }

    /// The node that follows an attachment's name.
    pub fn attached_node(&mut self) -> Parsed<Option<Arc<MetadataNode>>> {
        let operand = self.metadata_operand()?;
        Ok(self.resolve_node(&operand))
    }
}
