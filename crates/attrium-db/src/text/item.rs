//! One top-level item's text, and what can be told about it without parsing.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use attrium_ir::SymbolId;
use attrium_syntax::{EMPTY_NAME, GlobalNumbers, ItemKind, Lexer, canonical_name};
use text_size::{TextRange, TextSize};

use super::key::Key;

/// The text that items were cut from. Each thread that cuts it has one, so that they share no reference count.
pub(super) struct Source(pub Arc<String>);

/// One top-level item, with the comments and white space that follow it.
#[derive(Clone)]
pub struct Item {
    source: Arc<Source>,
    range: TextRange,
    /// Measured from the start of the item; empty if it has no name.
    name_range: TextRange,
    /// The `N` of `!N` or `#N`, or the id of a symbol once its name has one.
    number: Option<u32>,
    /// What the name `@""` stands for, if it has that name.
    implicit_number: u32,
    pub kind: ItemKind,
    pub has_open_comment: bool,
    /// It defines no symbol, but may mention one.
    pub is_non_symbol_user: bool,
}

impl Item {
    pub(super) fn new(source: &Arc<Source>, item: attrium_syntax::Item) -> Self {
        let (kind, text) = (item.kind, &source.0[item.range]);
        let is_numbered = matches!(kind, ItemKind::Metadata | ItemKind::AttributeGroup);
        let digits = item.name_range.filter(|_| is_numbered).map(|name| &source.0[name][1..]);
        let names_symbol = kind.is_symbol() && item.name_range.is_some();
        Self {
            source: Arc::clone(source),
            range: item.range,
            name_range: item.name_range.map(|name| name - item.range.start()).unwrap_or_default(),
            number: digits.and_then(|digits| digits.parse().ok()),
            implicit_number: 0,
            kind,
            has_open_comment: item.has_open_comment,
            is_non_symbol_user: kind == ItemKind::ModuleAsm
                || !names_symbol && memchr::memchr(b'@', text.as_bytes()).is_some(),
        }
    }

    /// Gives the symbol that it defines, if any, the id that `intern` gives its canonical name.
    pub(crate) fn number_symbol(&mut self, intern: impl FnOnce(&str) -> SymbolId) {
        if self.kind.is_symbol() {
            self.number = self.name().map(|name| intern(&name).0);
        }
    }

    /// Whether it defines `@""`, which is numbered by its place in the module.
    pub(crate) fn has_empty_name(&self) -> bool {
        self.kind.is_symbol() && self.written_name() == Some(EMPTY_NAME)
    }

    /// Takes its turn in the count of the module's numbered globals.
    pub(super) fn count_in(&mut self, numbers: &mut GlobalNumbers) {
        let name = self.written_name().filter(|_| self.kind.is_symbol());
        self.implicit_number = name.and_then(|name| numbers.implicit_number(name)).unwrap_or(0);
    }

    /// What it defines.
    #[inline]
    pub fn key(&self) -> Option<Key> {
        Some(match self.kind {
            ItemKind::Define | ItemKind::Declare | ItemKind::Global => {
                Key::Symbol(SymbolId(self.number?))
            }
            ItemKind::AttributeGroup => Key::AttributeGroup(self.number?),
            ItemKind::Metadata => Key::Metadata(self.number?),
            ItemKind::Type => Key::Type(self.name()?.into()),
            ItemKind::Comdat => Key::Comdat(self.name()?.into()),
            ItemKind::NamedMetadata => Key::NamedMetadata(self.name()?.into()),
            ItemKind::DataLayout => Key::DataLayout,
            ItemKind::Triple => Key::Triple,
            ItemKind::SourceFilename
            | ItemKind::ModuleAsm
            | ItemKind::Summary
            | ItemKind::Preamble => return None,
        })
    }

    pub(crate) fn name(&self) -> Option<Cow<'_, str>> {
        if self.has_empty_name() {
            self.spelling()
        } else {
            self.written_name().map(canonical_name)
        }
    }

    pub fn text(&self) -> &str {
        &self.source.0[self.range]
    }

    /// The whole text that it was cut from, which it keeps in memory.
    pub(super) fn source(&self) -> &Arc<String> {
        &self.source.0
    }

    /// Makes it a part of `source`, which has the same text at `start`.
    pub(super) fn move_to(&mut self, source: &Arc<Source>, start: usize) {
        self.source = Arc::clone(source);
        self.range = TextRange::at(TextSize::new(start as u32), self.range.len());
    }

    /// Where it ends in the text that it was cut from.
    pub(super) fn end(&self) -> usize {
        self.range.end().into()
    }

    pub(crate) fn len(&self) -> usize {
        self.range.len().into()
    }

    /// The name with its sigil, measured from the start of the item.
    pub fn name_range(&self) -> Option<TextRange> {
        (!self.name_range.is_empty()).then_some(self.name_range)
    }

    /// The name by which the text can refer to it, without its sigil: as written, or the number that `@""` has.
    pub fn spelling(&self) -> Option<Cow<'_, str>> {
        match self.has_empty_name() {
            true => Some(self.implicit_number.to_string().into()),
            false => self.written_name().map(Cow::Borrowed),
        }
    }

    fn written_name(&self) -> Option<&str> {
        self.name_range().map(|name| &self.text()[name][1..])
    }

    /// The text without the trailing comments and white space.
    pub fn code(&self) -> &str {
        &self.text()[..self.code_len()]
    }

    /// The length without the trailing comments and white space.
    pub fn code_len(&self) -> usize {
        let text = self.text();
        let is_trivia = |line: &&str| matches!(line.trim_start().bytes().next(), None | Some(b';'));
        let trivia: usize =
            text.split_inclusive('\n').rev().take_while(is_trivia).map(str::len).sum();
        let code = text[..text.len() - trivia].trim_end();
        if code.ends_with("\n}") {
            return code.len();
        }
        let tokens = Lexer::starting_at(text, 0);
        tokens.last().map_or(0, |token| token.end() as usize)
    }

    pub(super) fn same_as(&self, other: &Item) -> bool {
        self.has_open_comment == other.has_open_comment && self.text() == other.text()
    }
}

/// An item, and where it starts in its module.
#[derive(Clone, Copy)]
pub struct PlacedItem<'a> {
    pub item: &'a Item,
    pub start: usize,
}

impl PlacedItem<'_> {
    /// Turns a range in the item into a range in the module.
    pub fn absolute(self, range: TextRange) -> Range<usize> {
        self.start + usize::from(range.start())..self.start + usize::from(range.end())
    }
}
