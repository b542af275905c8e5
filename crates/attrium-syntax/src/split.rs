//! Cuts a module into top-level items, without lexing function bodies or metadata.
//!
//! An item runs from its first token to the next *header*: `define`, `@name =`, `%name = type` and so on. No header
//! can occur inside a valid item, so brackets need no matching, and one left open damages nothing else.

use std::borrow::Cow;

use memchr::memchr2;
use text_size::{TextRange, TextSize};

use crate::scan::{
    block_comment_end, byte_at, is_name_byte, is_space, line_end, name_end, skip_while,
};
use crate::window::find_stop;
use crate::{Lexer, TokenKind, canonical_name, range};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    /// `define ...`
    Define,
    /// `declare ...`
    Declare,
    /// `@name = ...`: a variable, an alias or an ifunc.
    Global,
    /// `%name = type ...`
    Type,
    /// `attributes #N = ...`
    AttributeGroup,
    /// `!N = ...`
    Metadata,
    /// `!name = ...`
    NamedMetadata,
    /// `$name = comdat ...`
    Comdat,
    /// `target datalayout = ...`
    DataLayout,
    /// `target triple = ...`
    Triple,
    /// `source_filename = ...`
    SourceFilename,
    /// `module asm ...`
    ModuleAsm,
    /// `^N = ...`
    Summary,
    /// Whatever precedes the first header: comments in a valid module.
    Preamble,
}

impl ItemKind {
    /// Whether such an item declares or defines an `@name`.
    pub fn is_symbol(self) -> bool {
        matches!(self, Self::Define | Self::Declare | Self::Global)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    pub kind: ItemKind,
    /// From the item's first token up to the next item's, so items tile the text and comments trail.
    pub range: TextRange,
    /// The name with its sigil, as an offset in the whole text.
    pub name_range: Option<TextRange>,
    /// The item holds a `/*` with no `*/` after it, so an edit anywhere later in the text may change its extent.
    pub has_open_comment: bool,
}

impl Item {
    /// The canonical name without its sigil, given the whole text.
    pub fn name<'a>(&self, text: &'a str) -> Option<Cow<'a, str>> {
        self.name_range.map(|name| canonical_name(&text[name][1..]))
    }
}

/// The items of `text`, in order.
pub fn split(text: &str) -> Splitter<'_> {
    split_from(text, TextSize::new(0))
}

/// The items from `boundary` on, which is where an item starts.
///
/// Nothing before `boundary` is read. Unless it [has an open comment](Item::has_open_comment), an item depends only
/// on its own text, the next item's text, and the rest of the line on which the next item starts. So after an edit,
/// start one item before the item that holds the start of the edited line, and stop at the first old boundary past
/// the edit.
pub fn split_from(text: &str, boundary: TextSize) -> Splitter<'_> {
    let mut splitter = Splitter {
        text,
        start: boundary.into(),
        header: None,
        unclosed_from: usize::MAX,
        has_open_comment: false,
    };
    splitter.header = splitter.header_at(splitter.start, Gaps::Any);
    splitter
}

#[derive(Clone, Debug)]
pub struct Splitter<'a> {
    text: &'a str,
    start: usize,
    /// The header at `start`.
    header: Option<Header>,
    /// No `*/` follows this offset. Remembering so keeps many open comments linear.
    unclosed_from: usize,
    has_open_comment: bool,
}

#[derive(Clone, Copy, Debug)]
struct Header {
    kind: ItemKind,
    start: usize,
    /// Where to go on scanning.
    end: usize,
    name: Option<TextRange>,
}

/// What may separate the tokens of a header.
#[derive(Clone, Copy, PartialEq)]
enum Gaps {
    Any,
    /// For a header that is to end an open string or comment, and so must be plain.
    Spaces,
}

/// Where scanning goes on, or the header that ends the item.
type Step = Result<usize, Header>;

impl Iterator for Splitter<'_> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        let start = self.start;
        if start >= self.text.len() {
            return None;
        }
        let header = self.header.unwrap_or(Header {
            kind: ItemKind::Preamble,
            start,
            end: start,
            name: None,
        });
        self.has_open_comment = false;
        self.header = match header.kind {
            ItemKind::Define => self.skim(header.end, b'}'),
            ItemKind::Metadata => self.skim(header.end, b')'),
            _ => self.walk(header.end),
        }
        .err();
        self.start = self.header.map_or(self.text.len(), |next| next.start);
        let name_range = match header.kind {
            ItemKind::Define | ItemKind::Declare => {
                function_name(&self.text[..self.start], header.end)
            }
            _ => header.name,
        };
        let range = range(start, self.start);
        Some(Item { kind: header.kind, range, name_range, has_open_comment: self.has_open_comment })
    }
}

impl Splitter<'_> {
    /// Scans an item that ends in `}` or `closer`. A header can only follow one of those, or start a line, unless it
    /// is a `define` or a `declare`.
    #[inline(always)]
    fn skim(&mut self, mut at: usize, closer: u8) -> Step {
        let bytes = self.text.as_bytes();
        loop {
            at = find_stop(bytes, at, |window| {
                let starts_line = window.is_any(b"\n") & window.next_is_in(b'!', u8::MAX);
                let may_be_indented = window.is_any(b" \t") & window.has_at(1, b'd');
                starts_line | may_be_indented | window.is_any(&[b'}', closer, b'"', b';', b'/'])
            });
            at = match bytes.get(at) {
                None => return Ok(at),
                Some(b'"') => self.string(at)?,
                Some(b';') => line_end(bytes, at),
                Some(b'/') => self.slash(at)?,
                Some(_) => {
                    let next = self.gap(at + 1, Gaps::Any);
                    self.stop_at_header(next, Gaps::Any)?
                }
            };
        }
    }

    /// Scans an item that may end in any token.
    fn walk(&mut self, mut at: usize) -> Step {
        let bytes = self.text.as_bytes();
        while let Some(&byte) = bytes.get(at) {
            at = match byte {
                b'"' => self.string(at)?,
                b';' => line_end(bytes, at),
                b'/' => self.slash(at)?,
                _ if is_name_byte(byte) || matches!(byte, b'@' | b'%' | b'!' | b'^' | b'#') => {
                    name_end(bytes, self.stop_at_header(at, Gaps::Any)? + 1)
                }
                _ => at + 1,
            };
        }
        Ok(at)
    }

    fn string(&mut self, open: usize) -> Step {
        let bytes = self.text.as_bytes();
        let mut at = open + 1;
        while let Some(length) = memchr2(b'"', b'\n', &bytes[at..]) {
            at += length + 1;
            if bytes[at - 1] == b'"' {
                return Ok(at);
            }
            let next = self.gap(at, Gaps::Spaces);
            self.stop_at_header(next, Gaps::Spaces)?;
        }
        Ok(bytes.len())
    }

    fn slash(&mut self, at: usize) -> Step {
        let bytes = self.text.as_bytes();
        if byte_at(bytes, at + 1) != b'*' {
            return Ok(at + 1);
        }
        if let Some(end) = self.comment_end(at) {
            return Ok(end);
        }
        self.has_open_comment = true;
        for newline in memchr::memchr_iter(b'\n', &bytes[at..]) {
            let next = self.gap(at + newline + 1, Gaps::Spaces);
            self.stop_at_header(next, Gaps::Spaces)?;
        }
        Ok(bytes.len())
    }

    fn comment_end(&mut self, open: usize) -> Option<usize> {
        if open >= self.unclosed_from {
            return None;
        }
        let end = block_comment_end(self.text.as_bytes(), open);
        if end.is_none() {
            self.unclosed_from = open;
        }
        end
    }

    /// The start of the next token, or of a comment that is never closed.
    #[inline]
    fn gap(&mut self, mut at: usize, gaps: Gaps) -> usize {
        let bytes = self.text.as_bytes();
        if gaps == Gaps::Spaces {
            return skip_while(bytes, at, |byte| byte == b' ' || byte == b'\t');
        }
        loop {
            at = skip_while(bytes, at, is_space);
            at = match byte_at(bytes, at) {
                b';' => line_end(bytes, at),
                b'/' if byte_at(bytes, at + 1) == b'*' => match self.comment_end(at) {
                    Some(end) => end,
                    None => return at,
                },
                _ => return at,
            };
        }
    }

    #[inline]
    fn stop_at_header(&mut self, at: usize, gaps: Gaps) -> Step {
        self.header_at(at, gaps).map_or(Ok(at), Err)
    }

    #[inline]
    fn header_at(&mut self, start: usize, gaps: Gaps) -> Option<Header> {
        let bytes = self.text.as_bytes();
        let kind = match byte_at(bytes, start) {
            b'!' if byte_at(bytes, start + 1).is_ascii_digit() => ItemKind::Metadata,
            b'!' => ItemKind::NamedMetadata,
            b'@' => ItemKind::Global,
            b'%' => ItemKind::Type,
            b'$' => ItemKind::Comdat,
            b'^' => ItemKind::Summary,
            b'a' | b'd' | b'm' | b's' | b't' => return self.keyword_header_at(start, gaps),
            _ => return None,
        };
        let after_name = match byte_at(bytes, start + 1) {
            b'"' if kind != ItemKind::NamedMetadata => {
                let close = start + 2 + memchr2(b'"', b'\n', &bytes[start + 2..])?;
                (bytes[close] == b'"').then_some(close + 1)?
            }
            _ => skip_while(bytes, start + 1, |byte| is_name_byte(byte) || byte == b'\\'),
        };
        let equal = self.gap(after_name, gaps);
        if after_name == start + 1 || byte_at(bytes, equal) != b'=' {
            return None;
        }
        if kind == ItemKind::Type {
            let keyword = self.gap(equal + 1, gaps);
            if word_at(bytes, keyword) != b"type" {
                return None;
            }
        }
        Some(Header { kind, start, end: equal + 1, name: Some(range(start, after_name)) })
    }

    fn keyword_header_at(&mut self, start: usize, gaps: Gaps) -> Option<Header> {
        let bytes = self.text.as_bytes();
        let keyword = word_at(bytes, start);
        let mut end = start + keyword.len();
        let mut name = None;
        let kind = match keyword {
            b"define" => ItemKind::Define,
            b"declare" => ItemKind::Declare,
            b"source_filename" => ItemKind::SourceFilename,
            b"attributes" => {
                let hash = self.gap(end, gaps);
                if byte_at(bytes, hash) != b'#' {
                    return None;
                }
                end = skip_while(bytes, hash + 1, |byte| byte.is_ascii_digit());
                name = (end > hash + 1).then(|| range(hash, end));
                ItemKind::AttributeGroup
            }
            b"target" | b"module" => match (keyword, word_at(bytes, self.gap(end, gaps))) {
                (b"target", b"datalayout") => ItemKind::DataLayout,
                (b"target", b"triple") => ItemKind::Triple,
                (b"module", b"asm") => ItemKind::ModuleAsm,
                _ => return None,
            },
            _ => return None,
        };
        Some(Header { kind, start, end, name })
    }
}

/// The word at `start`; empty if it is a label.
fn word_at(bytes: &[u8], start: usize) -> &[u8] {
    let end = name_end(bytes, start);
    if byte_at(bytes, end) == b':' { &[] } else { &bytes[start..end] }
}

/// The first `@name`, unless the body starts before it: a function with no name yet must not take its callee's.
fn function_name(text: &str, after_keyword: usize) -> Option<TextRange> {
    let mut previous = TokenKind::Word;
    for token in Lexer::starting_at(text, after_keyword) {
        match token.kind {
            TokenKind::Global => return Some(token.range()),
            TokenKind::Label => return None,
            TokenKind::Equal if previous == TokenKind::Local => return None,
            TokenKind::Word
                if matches!(
                    token.text(text),
                    "call" | "invoke" | "store" | "ret" | "personality"
                ) =>
            {
                return None;
            }
            _ => previous = token.kind,
        }
    }
    None
}

#[cfg(test)]
mod tests;
