//! Metadata nodes as lists of fields that borrow the text.

use attrium_syntax::{Lexer, TokenKind, unescape};
use smallvec::SmallVec;

/// The text of a module's metadata.
pub trait MetadataText {
    /// The text of `!N = ...`.
    fn definition(&self, number: u32) -> Option<&str>;
}

/// A module's metadata.
#[derive(Clone, Copy)]
pub struct Nodes<'a>(pub &'a dyn MetadataText);

/// Tells nodes apart while their text is borrowed. It must not be kept, or reach any output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

/// `!Kind(name: value, ...)` or `!{value, ...}`.
#[derive(Clone)]
pub struct Node<'a> {
    nodes: Nodes<'a>,
    /// `DILocation` for `!DILocation(...)`; empty for a tuple.
    pub kind: &'a str,
    fields: Fields<'a>,
}

/// Each value's text, after its name if it has one.
pub(super) type Fields<'a> = SmallVec<[(&'a str, &'a str); 6]>;

impl<'a> Nodes<'a> {
    pub fn numbered(self, number: u32) -> Option<Node<'a>> {
        self.read(right_side(self.0.definition(number)?)?)
    }

    /// The node that the text of an operand spells out or refers to.
    pub fn get(self, operand: &'a str) -> Option<Node<'a>> {
        match operand.strip_prefix('!').map(str::parse) {
            Some(Ok(number)) => self.numbered(number),
            _ => self.read(operand),
        }
    }

    fn read(self, text: &'a str) -> Option<Node<'a>> {
        let mut tokens = Lexer::new(text);
        let first = tokens.next()?;
        let kind = match (first.kind, tokens.next()?.kind) {
            (TokenKind::MetadataName, TokenKind::LeftParen)
            | (TokenKind::Bang, TokenKind::LeftBrace) => &first.text(text)[1..],
            _ => return None,
        };
        Some(Node { nodes: self, kind, fields: fields(text, &mut tokens)? })
    }
}

/// What follows `!N =` and any `distinct`.
fn right_side(definition: &str) -> Option<&str> {
    let token = Lexer::new(definition).skip(2).find(|token| token.kind != TokenKind::Word)?;
    Some(&definition[token.start() as usize..])
}

/// Whether `!N = ...` defines a `!DIFile`, a `!DILocation` or another of their family.
pub fn is_debug_node(definition: &str) -> bool {
    right_side(definition).is_some_and(|node| node.starts_with("!DI"))
}

/// Reads a list up to and including the bracket that closes it.
pub(super) fn fields<'a>(text: &'a str, tokens: &mut Lexer<'a>) -> Option<Fields<'a>> {
    use TokenKind::*;
    let (mut fields, mut depth) = (Fields::new(), 0_usize);
    let (mut name, mut value) = ("", None::<(usize, usize)>);
    for token in tokens {
        match token.kind {
            Comma | RightParen | RightBrace if depth == 0 => {
                fields.extend(value.take().map(|(start, end)| (name, &text[start..end])));
                if token.kind != Comma {
                    return Some(fields);
                }
                name = "";
                continue;
            }
            Label if value.is_none() => {
                name = token.text(text).trim_end_matches(':');
                continue;
            }
            LeftParen | LeftBrace | LeftBracket | Less => depth += 1,
            RightParen | RightBrace | RightBracket | Greater => depth = depth.checked_sub(1)?,
            _ => {}
        }
        value = Some((value.map_or(token.start() as usize, |it| it.0), token.end() as usize));
    }
    None
}

impl<'a> Node<'a> {
    pub fn id(&self) -> NodeId {
        NodeId(self.kind.as_ptr().addr())
    }

    /// A field's value as it is written, such as `DW_TAG_member`. It is empty if the field is absent.
    pub fn word(&self, name: &str) -> &'a str {
        self.fields.iter().find(|field| field.0 == name).map_or("", |field| field.1)
    }

    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.word(name).parse().ok()
    }

    /// With its escapes decoded.
    pub fn string(&self, name: &str) -> Option<String> {
        let inside = self.word(name).strip_prefix('"')?.strip_suffix('"')?;
        Some(String::from_utf8_lossy(&unescape(inside)).into_owned())
    }

    /// Whether a field such as `DIFlagA | DIFlagB` has `flag`.
    pub fn has_flag(&self, name: &str, flag: &str) -> bool {
        self.word(name).split('|').any(|it| it.trim() == flag)
    }

    pub fn child(&self, name: &str) -> Option<Self> {
        self.nodes.get(self.word(name))
    }

    /// This node, and then each that the one before has as `field`, such as `scope` or `inlinedAt`.
    pub fn chain(self, field: &str) -> impl Iterator<Item = Self> {
        /// A longer one may be a cycle.
        const LONGEST_CHAIN: usize = 1024;
        let (mut first, mut last) = (Some(self), None::<Self>);
        // A node is parsed only when it is asked for.
        let next = move || {
            last = first.take().or_else(|| last.as_ref()?.child(field));
            last.clone()
        };
        std::iter::from_fn(next).take(LONGEST_CHAIN)
    }

    /// The text of each operand.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.fields.iter().map(|field| field.1)
    }

    /// The elements of the tuple in a field, with `None` for `null`.
    pub fn list(&self, name: &str) -> impl Iterator<Item = Option<Self>> + use<'a> {
        let (nodes, tuple) = (self.nodes, self.child(name));
        tuple.into_iter().flat_map(|tuple| tuple.fields).map(move |field| nodes.get(field.1))
    }
}
