//! The top-level items that are neither functions nor globals, and how every item ends.

use attrium_syntax::{ItemKind, TokenKind};

use super::cursor::{Parsed, Parser};
use super::function_attributes::AttrPlace;
use crate::{DataLayout, FunctionAttrs, MetadataNode, Quoted};

impl<'a> Parser<'a> {
    /// Reads an item of any kind but `Define`.
    pub fn item(&mut self, kind: ItemKind) -> Parsed {
        match kind {
            ItemKind::Define | ItemKind::Declare => self.function_header().map(drop),
            ItemKind::Global => self.global().map(drop),
            ItemKind::Type => self.type_definition().map(drop),
            ItemKind::AttributeGroup => self.attribute_group_definition().map(drop),
            ItemKind::Metadata | ItemKind::NamedMetadata => self.metadata_definition().map(drop),
            ItemKind::DataLayout => self.data_layout().map(drop),
            ItemKind::Triple => self.setting(2).map(drop),
            ItemKind::SourceFilename => self.setting(1).map(drop),
            ItemKind::ModuleAsm => self.module_asm(),
            ItemKind::Comdat => self.comdat(),
            ItemKind::Summary => self.summary(),
            ItemKind::Preamble => {
                // Some editors leave the byte-order mark in the text that they send.
                if self.token.start() == 0 && self.token.text(self.text) == "\u{FEFF}" {
                    self.bump();
                }
                Ok(())
            }
        }
    }

    /// The string of `words = "string"`.
    pub fn setting(&mut self, words: usize) -> Parsed<&'a str> {
        for _ in 0..words {
            self.bump();
        }
        self.expect(TokenKind::Equal)?;
        self.string()
    }

    pub fn data_layout(&mut self) -> Parsed<DataLayout> {
        let string = self.setting(2)?;
        if let Some(part) = DataLayout::unknown_part(string) {
            let message =
                format!("unknown part {} of the data layout, so no type has a size", Quoted(part));
            self.warn(self.previous.range(), message);
        }
        DataLayout::parse(string).map_err(|part| {
            self.error(
                self.previous.range(),
                format!("the data layout has a malformed part, {}", Quoted(part)),
            )
        })
    }

    pub fn attribute_group_definition(&mut self) -> Parsed<FunctionAttrs> {
        self.expect_word("attributes")?;
        if !self.at(TokenKind::AttributeGroup) {
            self.expect(TokenKind::AttributeGroup)?;
        }
        self.sigil_number()?;
        self.expect(TokenKind::Equal)?;
        self.expect(TokenKind::LeftBrace)?;
        let attrs = self.function_attrs(AttrPlace::Group)?;
        self.expect(TokenKind::RightBrace)?;
        Ok(attrs)
    }

    pub fn metadata_definition(&mut self) -> Parsed<MetadataNode> {
        if self.at(TokenKind::MetadataId) {
            self.sigil_number()?;
        } else {
            self.expect(TokenKind::MetadataName)?;
        }
        self.expect(TokenKind::Equal)?;
        let is_distinct = self.eat_word("distinct");
        Ok(MetadataNode { is_distinct, ..self.metadata_node()? })
    }

    /// `module asm(name: "value", ...) "line" "line"`. The properties only configure the assembler.
    fn module_asm(&mut self) -> Parsed {
        self.bump();
        self.bump();
        if self.eat(TokenKind::LeftParen) {
            self.list(TokenKind::RightParen, |p| match p.eat_field_name() {
                Some(_) => p.string().map(drop),
                None => Err(p.expected("a property such as `target_cpu:`")),
            })?;
        }
        self.string()?;
        while self.eat(TokenKind::String) {}
        Ok(())
    }

    fn comdat(&mut self) -> Parsed {
        self.expect(TokenKind::Comdat)?;
        self.expect(TokenKind::Equal)?;
        self.expect_word("comdat")?;
        if !matches!(self.word(), "any" | "exactmatch" | "largest" | "nodeduplicate" | "samesize") {
            return Err(
                self.expected("`any`, `exactmatch`, `largest`, `nodeduplicate` or `samesize`")
            );
        }
        self.bump();
        Ok(())
    }

    /// A ThinLTO summary entry, which says nothing about the module's behaviour.
    fn summary(&mut self) -> Parsed {
        self.expect(TokenKind::SummaryId)?;
        self.expect(TokenKind::Equal)?;
        if !self.eat(TokenKind::Label) {
            self.expect(TokenKind::Word)?;
            self.expect(TokenKind::Colon)?;
        }
        if self.eat(TokenKind::Integer) { Ok(()) } else { self.skip_parentheses() }
    }

    pub fn at_use_list_order(&self) -> bool {
        matches!(self.word(), "uselistorder" | "uselistorder_bb")
    }

    /// The order of a use list means nothing to a program.
    pub fn use_list_order(&mut self) -> Parsed {
        if self.bump().text(self.text) == "uselistorder" {
            let ty = self.ty()?;
            if !self.eat(TokenKind::Local) {
                self.constant(&ty)?;
            }
        } else {
            self.symbol()?;
            self.expect(TokenKind::Comma)?;
            self.expect(TokenKind::Local)?;
        }
        self.expect(TokenKind::Comma)?;
        self.expect(TokenKind::LeftBrace)?;
        self.list(TokenKind::RightBrace, |p| p.unsigned::<u32>().map(drop))
    }

    /// Reads what lies between the end of an item and the next header.
    pub fn finish_item(&mut self) -> Parsed {
        while self.at_use_list_order() {
            self.use_list_order()?;
        }
        if self.at(TokenKind::End) {
            Ok(())
        } else {
            Err(self.unexpected("a top-level item such as `define` or `@name =`"))
        }
    }
}
