//! The parser's state, and its steps from token to token.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use attrium_syntax::{Lexer, Token, TokenKind, canonical_name, short_number};
use rustc_hash::FxHashMap;
use text_size::TextRange;

use super::Checked;
use super::const_pool::ConstPool;
use super::locals::Locals;
use super::opcode::Opcode;
use super::printed::Printed;
use crate::limits::MAX_NESTING;
use crate::{DataLayout, FunctionAttrs, Quoted, Resolver, SymbolId, Type};

/// Proof that an error has been recorded.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reported;

pub(super) type Parsed<T = ()> = Result<T, Reported>;

/// Where a parser stopped, and what it had found.
#[derive(Debug)]
pub(super) struct Stop {
    previous: Token,
    token: Token,
    checked: Checked,
}

/// Reads one item.
pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub token: Token,
    pub previous: Token,
    /// The spelling of `token` if it is a word, which most rules test several times.
    word: &'a str,
    nesting: u32,
    pub resolver: &'a dyn Resolver,
    layout: OnceCell<Arc<DataLayout>>,
    /// These three hold the resolver's answers. Names are as spelled, so a hit needs no canonical form.
    symbols: FxHashMap<&'a str, SymbolId>,
    pub types: FxHashMap<&'a str, Option<Type>>,
    pub attribute_groups: FxHashMap<u32, Option<FunctionAttrs>>,
    /// When set, the names of types that are used by value and not behind a `*`.
    pub contained_types: Option<Vec<Cow<'a, str>>>,
    /// When set, the range of each attribute that is read.
    pub attribute_ranges: Option<Vec<TextRange>>,
    /// Whether to build aggregates and metadata, or only to check them.
    pub keeps_values: bool,
    /// Whether [printed](super::printed) text may be read without tokens, which leaves their places unknown.
    pub takes_shortcuts: bool,
    /// How many unknown words have stood where a type should.
    pub unknown_types: u32,
    pub consts: ConstPool,
    pub locals: Locals<'a>,
    pub checked: Checked,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, resolver: &'a dyn Resolver) -> Self {
        let nothing = Token::new(TokenKind::End, 0, 0);
        let mut parser = Parser {
            text,
            token: nothing,
            previous: nothing,
            word: "",
            nesting: 0,
            resolver,
            layout: OnceCell::new(),
            symbols: FxHashMap::default(),
            types: FxHashMap::default(),
            attribute_groups: FxHashMap::default(),
            contained_types: None,
            attribute_ranges: None,
            keeps_values: true,
            takes_shortcuts: false,
            unknown_types: 0,
            consts: ConstPool::default(),
            locals: Locals::default(),
            checked: Checked::default(),
        };
        parser.advance();
        parser
    }

    /// Makes room for the tables of a function's body, which would otherwise grow several times each.
    pub fn enter_function(&mut self) {
        let length = self.text.len();
        self.locals.enter_function(length);
        self.consts.reserve((length / 128).min(256));
        self.symbols.reserve((length / 256).min(128));
        self.checked.symbols.reserve((length / 512).min(64));
    }

    pub fn layout(&self) -> &DataLayout {
        self.layout.get_or_init(|| self.resolver.data_layout())
    }

    #[inline]
    pub fn bump(&mut self) -> Token {
        self.advance();
        self.previous
    }

    #[inline(never)]
    fn advance(&mut self) {
        self.previous = self.token;
        self.jump_to(Lexer::starting_at(self.text, self.token.end() as usize).next_token());
    }

    /// Goes on after `previous`, which was read some other way.
    #[inline]
    pub fn continue_after(&mut self, previous: Token) {
        match Printed::new(self.text, previous.end() as usize).usual_next_token() {
            Some(next) => {
                self.previous = previous;
                self.jump_to(next);
            }
            None => {
                self.token = previous;
                self.advance();
            }
        }
    }

    pub fn peek(&self) -> Token {
        Lexer::starting_at(self.text, self.token.end() as usize).next_token()
    }

    /// Goes back or forward to a token that has been seen.
    #[inline]
    pub fn jump_to(&mut self, token: Token) {
        self.token = token;
        self.word = if token.kind == TokenKind::Word { token.text(self.text) } else { "" };
    }

    /// Carries on where a parser of the same text stopped, which had found nothing wrong.
    pub fn resume(&mut self, stop: &Stop) {
        self.previous = stop.previous;
        self.jump_to(stop.token);
        let Checked { diagnostics: _, symbols, metadata_references, comdat } = &stop.checked;
        self.checked.symbols.extend(symbols);
        self.checked.metadata_references.extend(metadata_references);
        self.checked.comdat.clone_from(comdat);
        let text = self.text;
        self.symbols.extend(symbols.iter().map(|&(id, range)| (&text[range], id)));
    }

    pub fn stop(self) -> Stop {
        Stop { previous: self.previous, token: self.token, checked: self.checked }
    }

    #[inline]
    pub fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[inline]
    pub fn spelling(&self) -> &'a str {
        self.token.text(self.text)
    }

    /// The current token if it is a word, or else the empty string.
    #[inline]
    pub fn word(&self) -> &'a str {
        self.word
    }

    /// The number that `token` spells after `sigils` bytes, if it is a short one.
    #[inline]
    pub fn short_number(&self, token: Token, sigils: usize) -> Option<u32> {
        short_number(&self.text.as_bytes()[token.start() as usize + sigils..token.end() as usize])
    }

    /// The canonical form of the name that follows `token`'s sigil.
    #[inline]
    pub fn name(&self, token: Token) -> Cow<'a, str> {
        canonical_name(&self.text[token.start() as usize + 1..token.end() as usize])
    }

    pub fn at_opcode(&self) -> bool {
        Opcode::from_keyword(self.word).is_some()
    }

    pub fn starts_line(&self) -> bool {
        self.has_line_end(self.previous.end(), self.token.start())
    }

    pub fn has_line_end(&self, start: u32, end: u32) -> bool {
        let gap = self.text.as_bytes().get(start as usize..end as usize);
        gap.is_some_and(|gap| gap.iter().any(|byte| matches!(byte, b'\n' | b'\r')))
    }

    /// From the start of `first` to the end of the last token consumed.
    #[inline]
    pub fn range_from(&self, first: Token) -> TextRange {
        TextRange::new(first.start().into(), self.previous.end().max(first.start()).into())
    }

    #[inline]
    pub fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        if found {
            self.bump();
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, kind: TokenKind) -> Parsed<Token> {
        if self.at(kind) { Ok(self.bump()) } else { Err(self.expected(describe(kind))) }
    }

    #[inline]
    pub fn expect_word(&mut self, word: &str) -> Parsed {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_word(word)) }
    }

    /// Reads `element, element, ...` and the closing bracket.
    #[inline]
    pub fn list(
        &mut self,
        close: TokenKind,
        mut element: impl FnMut(&mut Self) -> Parsed,
    ) -> Parsed {
        let mut is_first = true;
        while self.list_continues(close, &mut is_first)? {
            element(self)?;
        }
        Ok(())
    }

    /// Steps to the next element of a list, or else past its closing bracket.
    #[inline]
    pub fn list_continues(&mut self, close: TokenKind, is_first: &mut bool) -> Parsed<bool> {
        if self.eat(close) {
            Ok(false)
        } else if std::mem::take(is_first) || self.eat(TokenKind::Comma) {
            Ok(true)
        } else {
            Err(self.expected(&format!("`,` or {}", describe(close))))
        }
    }

    pub fn parenthesized<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(TokenKind::LeftParen)?;
        let parsed = inside(self)?;
        self.expect(TokenKind::RightParen)?;
        Ok(parsed)
    }

    /// Skips `( ... )` if it comes next, whatever it holds.
    pub fn skip_parentheses(&mut self) -> Parsed {
        let mut depth = u32::from(self.eat(TokenKind::LeftParen));
        while depth > 0 {
            match self.token.kind {
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                TokenKind::End | TokenKind::UnterminatedComment | TokenKind::UnterminatedString => {
                    return Err(self.expected("`)`"));
                }
                // The next instruction has begun.
                TokenKind::Equal => return Err(self.expected("`)`")),
                TokenKind::Word if self.starts_line() && self.at_opcode() => {
                    return Err(self.expected("`)`"));
                }
                _ => {}
            }
            self.bump();
        }
        Ok(())
    }

    /// Guards every step of recursion.
    pub fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            let message =
                format!("this is nested more than {MAX_NESTING} levels deep, which is the limit");
            return Err(self.error(self.token.range(), message));
        }
        self.nesting += 1;
        let parsed = inside(self);
        self.nesting -= 1;
        parsed
    }

    #[inline]
    pub fn unsigned<T: TryFrom<u64>>(&mut self) -> Parsed<T> {
        match self.short_number(self.token, 0).map(|number| T::try_from(number.into())) {
            Some(Ok(number)) => {
                self.bump();
                Ok(number)
            }
            _ => self.unusual_unsigned(),
        }
    }

    #[cold]
    fn unusual_unsigned<T: TryFrom<u64>>(&mut self) -> Parsed<T> {
        let spelling = self.spelling();
        let number = match spelling.strip_prefix("u0x") {
            Some(digits) => u64::from_str_radix(digits, 16),
            None if self.at(TokenKind::Integer) => spelling.parse(),
            None => return Err(self.expected("a number")),
        };
        let token = self.bump();
        let number = number.ok().and_then(|number| T::try_from(number).ok());
        number.ok_or_else(|| {
            self.error(token.range(), format!("{} is out of range here", Quoted(spelling)))
        })
    }

    /// Consumes `#N` or `!N`.
    #[inline]
    pub fn sigil_number(&mut self) -> Parsed<u32> {
        let token = self.bump();
        self.short_number(token, 1).map_or_else(|| self.long_sigil_number(token), Ok)
    }

    #[cold]
    fn long_sigil_number(&mut self, token: Token) -> Parsed<u32> {
        let spelling = token.text(self.text);
        spelling[1..].parse().map_err(|_| {
            self.error(token.range(), format!("{} does not fit in 32 bits", Quoted(spelling)))
        })
    }

    /// The inside of a string, with its escapes as written.
    pub fn string(&mut self) -> Parsed<&'a str> {
        let spelling = self.expect(TokenKind::String)?.text(self.text);
        Ok(&spelling[1..spelling.len() - 1])
    }

    /// Consumes `@name`.
    pub fn symbol(&mut self) -> Parsed<SymbolId> {
        let token = self.expect(TokenKind::Global)?;
        let spelling = token.text(self.text);
        if let Some(&symbol) = self.symbols.get(spelling) {
            return Ok(symbol);
        }
        let name = self.name(token);
        let Some(symbol) = self.resolver.symbol(&name) else {
            return Err(self.error(token.range(), format!("{} is not defined", Quoted(spelling))));
        };
        self.symbols.insert(spelling, symbol);
        // Since LLVM 19, calling an intrinsic declares it.
        if !(name.starts_with("llvm.") && self.at(TokenKind::LeftParen)) {
            self.checked.symbols.push((symbol, token.range()));
        }
        Ok(symbol)
    }
}

fn describe(kind: TokenKind) -> &'static str {
    match kind {
        TokenKind::Word => "a keyword",
        TokenKind::Label => "a label",
        TokenKind::Global => "a name that starts with `@`",
        TokenKind::Local => "a name that starts with `%`",
        TokenKind::Comdat => "a name that starts with `$`",
        TokenKind::AttributeGroup => "an attribute group such as `#0`",
        TokenKind::MetadataName | TokenKind::MetadataId => "metadata",
        TokenKind::Integer | TokenKind::Float => "a number",
        TokenKind::String => "a string",
        TokenKind::Equal => "`=`",
        TokenKind::Comma => "`,`",
        TokenKind::Colon => "`:`",
        TokenKind::Star => "`*`",
        TokenKind::LeftParen => "`(`",
        TokenKind::RightParen => "`)`",
        TokenKind::LeftBracket => "`[`",
        TokenKind::RightBracket => "`]`",
        TokenKind::LeftBrace => "`{`",
        TokenKind::RightBrace => "`}`",
        TokenKind::Less => "`<`",
        TokenKind::Greater => "`>`",
        _ => "another token",
    }
}
