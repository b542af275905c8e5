//! Says what each token of an item is, from its neighbours, so that it works on broken text too.

use std::borrow::Cow;
use std::ops::Range;

use attrium_db::state::ModuleData;
use attrium_db::text::{Item, ItemId, Key};
use attrium_syntax::{self as raw, ItemKind, Lexer, TokenKind as Raw, canonical_name};
use rustc_hash::FxHashSet;

use super::{Role, Token, TokenKind};
use crate::{Module, Result, Snapshot};

pub(super) struct Classified<'a> {
    pub token: Token<'a>,
    /// For the block in a `blockaddress`, the `@name` of its function.
    pub owner: Option<&'a str>,
}

/// The tokens of an item that start before `end`, an offset in the module.
pub(super) fn tokens(
    db: &Snapshot,
    module: Module,
    id: ItemId,
    end: usize,
) -> Result<Vec<Classified<'_>>> {
    let data = db.module_data(module)?;
    let (item, start) = (data.document.item(id), data.document.start_of(id));
    let mut lexer = Lexer::new(item.text());
    let mut next = lexer.next_token();
    let mut classifier = Classifier {
        db,
        module,
        data,
        item,
        start,
        found: Vec::new(),
        before: [(TokenKind::Other, ""); 4],
        part: Part::Prefix,
        depth: 0,
        is_in_phi: false,
        parameters: FxHashSet::default(),
        operands: None,
    };
    let mut gap_start = 0;
    loop {
        let token = std::mem::replace(&mut next, lexer.next_token());
        classifier.comments(gap_start..token.start() as usize, end);
        if token.kind == Raw::End || start + token.start() as usize >= end {
            return Ok(classifier.found);
        }
        classifier.token(token, next)?;
        gap_start = token.end() as usize;
    }
}

/// Whether the item declares a function or a variable without defining it.
pub(super) fn is_declaration(item: &Item) -> bool {
    item.kind == ItemKind::Declare || matches!(linkage(item), "external" | "extern_weak")
}

/// The word that is the item's linkage, if it has one.
pub(super) fn linkage(item: &Item) -> &str {
    let before = if item.kind == ItemKind::Global { 2 } else { 1 };
    Lexer::new(item.text()).nth(before).map_or("", |token| token.text(item.text()))
}

pub(crate) fn is_primitive_type(word: &str) -> bool {
    let is_width = |digits: &str| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit());
    word.strip_prefix(['i', 'b']).is_some_and(is_width)
        || matches!(word, "ptr" | "void" | "label" | "metadata" | "token" | "x86_amx" | "x86_mmx")
        || matches!(
            word,
            "half" | "bfloat" | "float" | "double" | "fp128" | "x86_fp80" | "ppc_fp128"
        )
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// Before a function's name, and all of any other item.
    Prefix,
    Parameters,
    /// Everything after the parameters.
    Body,
}

struct Classifier<'a> {
    db: &'a Snapshot,
    module: Module,
    data: &'a ModuleData,
    item: &'a Item,
    start: usize,
    found: Vec<Classified<'a>>,
    /// The latest tokens, the last one first.
    before: [(TokenKind, &'a str); 4],
    part: Part,
    /// Open parentheses.
    depth: usize,
    is_in_phi: bool,
    parameters: FxHashSet<Cow<'a, str>>,
    /// Where the parser found operands. Only a name that a type has too needs it.
    operands: Option<FxHashSet<u32>>,
}

impl<'a> Classifier<'a> {
    /// Whatever the lexer skips and is not white space is a comment.
    fn comments(&mut self, gap: Range<usize>, end: usize) {
        let mut at = gap.start;
        for line in self.item.text()[gap].split_inclusive(['\n', '\r']) {
            let start = at + line.len() - line.trim_ascii_start().len();
            if !line.trim_ascii().is_empty() && self.start + start < end {
                self.push(TokenKind::Comment, Role::Use, start, line.trim_ascii(), None);
            }
            at += line.len();
        }
    }

    fn push(
        &mut self,
        kind: TokenKind,
        role: Role,
        at: usize,
        text: &'a str,
        owner: Option<&'a str>,
    ) {
        let range = self.start + at..self.start + at + text.len();
        self.found.push(Classified { token: Token { kind, role, range, text }, owner });
    }

    fn token(&mut self, token: raw::Token, next: raw::Token) -> Result<()> {
        let mut text = token.text(self.item.text());
        let is_own_name = self.item.name_range() == Some(token.range());
        let mut role = if is_own_name { Role::Definition } else { Role::Use };
        let mut owner = None;
        let kind = match token.kind {
            Raw::Word if is_primitive_type(text) => TokenKind::PrimitiveType,
            Raw::Word | Raw::DebugRecord => {
                self.is_in_phi |= text == "phi";
                TokenKind::Keyword
            }
            Raw::Integer | Raw::Float => TokenKind::Number,
            Raw::String | Raw::UnterminatedString => TokenKind::String,
            Raw::UnterminatedComment => TokenKind::Comment,
            Raw::Label if self.is_block_label(token) => {
                (text, role, self.depth) = (&text[..text.len() - 1], Role::Definition, 0);
                TokenKind::Block
            }
            Raw::Label => TokenKind::Field,
            Raw::Global => {
                if is_own_name && is_declaration(self.item) {
                    role = Role::Declaration;
                } else if !is_own_name && next.kind == Raw::LeftParen {
                    role = Role::Call;
                }
                if is_own_name && self.item.kind != ItemKind::Global {
                    (self.part, self.depth) = (Part::Parameters, 0);
                }
                self.global(text, role)
            }
            // `blockaddress(@function, %block)`
            Raw::Local if self.text_before(4) == "blockaddress" => {
                owner = Some(self.text_before(2)).filter(|name| name.starts_with('@'));
                TokenKind::Block
            }
            Raw::Local if self.names_parameter(next) => {
                self.parameters.insert(canonical_name(&text[1..]));
                role = Role::Definition;
                TokenKind::Parameter
            }
            Raw::Local if self.part != Part::Body => TokenKind::Type,
            Raw::Local if next.kind == Raw::Equal => {
                (role, self.depth, self.is_in_phi) = (Role::Definition, 0, false);
                TokenKind::Value
            }
            Raw::Local => self.local_use(token, next)?,
            Raw::Comdat => TokenKind::Comdat,
            Raw::AttributeGroup => TokenKind::AttributeGroup,
            Raw::MetadataId => TokenKind::Metadata,
            Raw::MetadataName if is_own_name => TokenKind::Metadata,
            Raw::MetadataName => TokenKind::MetadataKind,
            Raw::LeftParen => {
                self.depth += 1;
                TokenKind::Other
            }
            Raw::RightParen => {
                self.depth = self.depth.saturating_sub(1);
                if self.depth == 0 && self.part == Part::Parameters {
                    self.part = Part::Body;
                }
                TokenKind::Other
            }
            _ => TokenKind::Other,
        };
        // A list of phi inputs ends where no comma follows it.
        self.is_in_phi &= !(token.kind == Raw::RightBracket
            && self.before[0].0 == TokenKind::Block
            && next.kind != Raw::Comma);
        self.before.rotate_right(1);
        self.before[0] = (kind, text);
        self.push(kind, role, token.start() as usize, text, owner);
        Ok(())
    }

    /// `distance` is 1 for the previous token.
    fn text_before(&self, distance: usize) -> &'a str {
        self.before[distance - 1].1
    }

    /// A parameter's name comes last in its entry, and never first: that is its type.
    fn names_parameter(&self, next: raw::Token) -> bool {
        self.part == Part::Parameters
            && self.depth == 1
            && matches!(next.kind, Raw::Comma | Raw::RightParen)
            && !matches!(self.text_before(1), "(" | ",")
    }

    /// A label at the start of a line counts even after a parenthesis that was left open.
    fn is_block_label(&self, token: raw::Token) -> bool {
        self.item.kind == ItemKind::Define
            && self.part == Part::Body
            && (self.depth == 0 || self.item.text()[..token.start() as usize].ends_with('\n'))
    }

    fn global(&self, text: &str, role: Role) -> TokenKind {
        let symbol = self.data.symbol(&canonical_name(&text[1..]));
        let item = symbol.and_then(|symbol| self.data.index.unique(&Key::Symbol(symbol)));
        let kind = match role {
            Role::Definition | Role::Declaration => Some(self.item.kind),
            _ => item.map(|id| self.data.document.item(id).kind),
        };
        if kind.map_or(role == Role::Call, |kind| kind != ItemKind::Global) {
            TokenKind::Function
        } else {
            TokenKind::Global
        }
    }

    /// Types have a namespace of their own, so `%0` may be both a type and a value.
    fn local_use(&mut self, token: raw::Token, next: raw::Token) -> Result<TokenKind> {
        let (previous_kind, previous) = self.before[0];
        if previous == "label"
            || self.is_in_phi && previous == "," && next.kind == Raw::RightBracket
        {
            return Ok(TokenKind::Block);
        }
        let name = canonical_name(&token.text(self.item.text())[1..]);
        let follows_type = matches!(previous_kind, TokenKind::PrimitiveType | TokenKind::Type)
            && previous != "metadata"
            || matches!(previous, "*" | ">" | "]" | "}");
        let is_type = !follows_type
            && self.data.index.has(&Key::Type(name.as_ref().into()))
            && !self.is_operand(token)?;
        Ok(match is_type {
            true => TokenKind::Type,
            false if self.parameters.contains(&name) => TokenKind::Parameter,
            false => TokenKind::Value,
        })
    }

    fn is_operand(&mut self, token: raw::Token) -> Result<bool> {
        if self.operands.is_none() {
            let mut starts = FxHashSet::default();
            if let Some(function) = self.db.function_at(self.module, self.start)? {
                let operands = &self.db.body_text(function)?.map.operands;
                starts.extend(operands.iter().map(|range| u32::from(range.start())));
            }
            self.operands = Some(starts);
        }
        Ok(self.operands.as_ref().is_some_and(|starts| starts.contains(&token.start())))
    }
}
