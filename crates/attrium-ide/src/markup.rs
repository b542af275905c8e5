//! Formatted text. It is a tree rather than a string, so that no name in a module can pass for markup.

use std::fmt;

use crate::location::Location;

/// A hover that is longer than this covers the code that it is about.
const MOST_LINES: usize = 10;

/// Formatted text. It displays as plain text, without its links.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Markup {
    /// Its parts, from the top.
    pub paragraphs: Vec<Paragraph>,
}

/// A part of some [`Markup`] that starts a line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Paragraph {
    /// Lines of IR.
    Code(String),
    /// Prose.
    Text(Vec<Span>),
    /// An item of a list, and how many lists enclose that one.
    Item(usize, Vec<Span>),
}

/// A run of text within a line. A renderer must escape it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Span {
    /// Words.
    Text(String),
    /// A name or a piece of IR.
    Code(String),
    /// The place that the words before it are about.
    Link(Location),
    /// The same, in a source file.
    SourceLink(attrium::source::Location),
}

impl Markup {
    pub(crate) fn code(&mut self, code: impl Into<String>) {
        self.paragraphs.push(Paragraph::Code(code.into()));
    }

    pub(crate) fn text(&mut self, message: &str) {
        self.linked_text(message, None);
    }

    pub(crate) fn linked_text(&mut self, message: &str, link: Option<Location>) {
        self.paragraphs.push(Paragraph::Text(spans(message, link)));
    }

    /// How many more lines a hover has room for.
    pub(crate) fn room(&self) -> usize {
        MOST_LINES.saturating_sub(self.paragraphs.len())
    }

    pub(crate) fn item(&mut self, depth: usize, message: &str, link: Option<Location>) {
        self.paragraphs.push(Paragraph::Item(depth, spans(message, link)));
    }
}

/// Messages put code between backticks. One inside quotes is part of a name or a string.
pub(crate) fn spans(message: &str, link: Option<Location>) -> Vec<Span> {
    let mut is_quoted = false;
    let is_border = |character| {
        is_quoted ^= character == '"';
        character == '`' && !is_quoted
    };
    let mut pieces: Vec<&str> = message.split(is_border).collect();
    // A backtick without a partner is only a character.
    if pieces.len().is_multiple_of(2) {
        pieces = vec![message];
    }
    let kinds = [Span::Text, Span::Code].into_iter().cycle();
    let spans = pieces.into_iter().zip(kinds).filter(|(piece, _)| !piece.is_empty());
    spans.map(|(piece, kind)| kind(piece.to_owned())).chain(link.map(Span::Link)).collect()
}

impl fmt::Display for Markup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for paragraph in &self.paragraphs {
            match paragraph {
                Paragraph::Code(code) => f.write_str(code)?,
                Paragraph::Text(spans) => write_spans(f, spans)?,
                Paragraph::Item(depth, spans) => {
                    write!(f, "{}- ", "  ".repeat(*depth))?;
                    write_spans(f, spans)?;
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

fn write_spans(f: &mut fmt::Formatter<'_>, spans: &[Span]) -> fmt::Result {
    spans.iter().try_for_each(|span| match span {
        Span::Text(text) => f.write_str(text),
        Span::Code(code) => write!(f, "`{code}`"),
        Span::Link(_) | Span::SourceLink(_) => Ok(()),
    })
}

/// At most `limit` characters of `text`, the last being an ellipsis if some are left out.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(limit.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// "a", "a and b", "a, b and c", or "a, b, c and 2 more" if there are more than `most`.
pub(crate) fn listed(parts: &[String], most: usize) -> String {
    match parts {
        _ if parts.len() > most => {
            format!("{} and {} more", parts[..most].join(", "), parts.len() - most)
        }
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => parts.concat(),
    }
}

/// Equal keys share a group. The groups are in the order of their first members.
pub(crate) fn grouped<K: PartialEq, T>(
    members: impl IntoIterator<Item = (K, T)>,
) -> Vec<(K, Vec<T>)> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for (key, member) in members {
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, group)) => group.push(member),
            None => groups.push((key, vec![member])),
        }
    }
    groups
}
