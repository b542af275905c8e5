//! Diagnostics and other messages, on standard error and in rustc's style.

use std::io::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use attrium::{Diagnostic, Severity};
use attrium_io::{is_unprintable, printable};

/// How much of a line is shown on each side of a problem's start, in bytes.
const CONTEXT: usize = 100;

fn render(group: Group) -> String {
    Renderer::styled().render(&[group])
}

fn print(text: &str) {
    // There is nowhere left to report a failure to report.
    let _ = writeln!(anstream::stderr(), "{text}");
}

fn message(level: Level, message: &str) {
    print(&render(Group::with_title(level.primary_title(printable(message)))));
}

pub fn error(text: &str) {
    message(Level::ERROR, text);
}

pub fn warning(text: &str) {
    message(Level::WARNING, text);
}

pub fn note(text: &str) {
    message(Level::NOTE, text);
}

/// What another program said.
pub fn verbatim(text: &str) {
    for line in text.trim_end().lines() {
        print(&Vec::from_iter(line.split('\t').map(printable)).join("\t"));
    }
}

/// The first of `items`, one a line, under a message.
pub fn list(items: &[String]) {
    const MOST_LISTED: usize = 20;
    items.iter().take(MOST_LISTED).for_each(|item| print(&format!("  {}", printable(item))));
    if items.len() > MOST_LISTED {
        print(&format!("  and {} more", items.len() - MOST_LISTED));
    }
}

/// `count` and `noun`, in the plural where needed.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Turns rising offsets into lines and columns, reading the text once in all.
pub struct Locator<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1, column: 1 }
    }

    /// Both count from 1, and the column counts characters.
    pub fn line_and_column(&mut self, offset: usize) -> (usize, usize) {
        if offset < self.offset {
            *self = Self::new(self.text);
        }
        for (at, character) in self.text[self.offset..offset].char_indices() {
            let is_line_end = match character {
                '\r' => !self.text[self.offset + at + 1..].starts_with('\n'),
                _ => character == '\n',
            };
            (self.line, self.column) =
                if is_line_end { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.offset = offset;
        (self.line, self.column)
    }
}

/// Prints `diagnostics`, which are in the order of `text`.
pub fn diagnostics(name: &str, text: &str, diagnostics: &[Diagnostic]) {
    let mut locator = Locator::new(text);
    for Diagnostic { severity, range, message, .. } in diagnostics {
        let level = if *severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let place = locator.line_and_column(range.start);
        with_excerpts(level, message, &[Excerpt::at(name, text, place, range.clone())], Vec::new());
    }
}

/// An error at `range` of a file's `text`.
pub fn error_at(name: &str, text: &str, range: Range<usize>, message: &str) {
    let place = Locator::new(text).line_and_column(range.start);
    with_excerpts(Level::ERROR, message, &[Excerpt::at(name, text, place, range)], Vec::new());
}

/// A marked part of one line of a file.
pub struct Excerpt {
    name: String,
    line: usize,
    column: usize,
    code: String,
    span: Range<usize>,
    label: Option<String>,
}

impl Excerpt {
    /// `range` of `text` starts on the file's `line`.
    pub fn new(name: &str, text: &str, line: usize, range: Range<usize>) -> Self {
        let column = text[..range.start].chars().rev().take_while(|&it| it != '\n').count() + 1;
        Self::at(name, text, (line, column), range)
    }

    fn at(name: &str, text: &str, (line, column): (usize, usize), range: Range<usize>) -> Self {
        let (code, span) = excerpt(text, range);
        Self { name: printable(name).into_owned(), line, column, code, span, label: None }
    }

    pub fn labelled(self, label: &str) -> Self {
        Self { label: (!label.is_empty()).then(|| printable(label).into_owned()), ..self }
    }
}

/// A message about the first of `excerpts`, with the others as its context. A note may have several lines.
pub fn with_excerpts(level: Level, title: &str, excerpts: &[Excerpt], notes: Vec<(Level, String)>) {
    let snippets = excerpts.iter().enumerate().map(|(index, it)| {
        let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
        let mark = kind.span(it.span.clone()).label(it.label.as_deref());
        Snippet::source(&it.code).path(&it.name).line_start(it.line).annotation(mark)
    });
    let notes = notes
        .into_iter()
        .map(|(level, note)| level.message(Vec::from_iter(note.lines().map(printable)).join("\n")));
    let group = Group::with_title(level.primary_title(printable(title)));
    let mut rendered = render(group.elements(snippets).elements(notes));
    // The renderer counts columns from the start of an excerpt, which may not be that of the line.
    for Excerpt { name, line, column, code, span, .. } in excerpts {
        let place = |column| format!("{name}:{line}:{column}");
        rendered =
            rendered.replacen(&place(code[..span.start].chars().count() + 1), &place(*column), 1);
    }
    print(&(rendered + "\n"));
}

/// The part of one line around the start of `range`, and where the range lies in it.
fn excerpt(text: &str, range: Range<usize>) -> (String, Range<usize>) {
    let is_line_end = |character| matches!(character, '\n' | '\r');
    let shown = |part: &str| {
        part.replace(|character| is_unprintable(character) && character != '\t', "\u{FFFD}")
    };
    let from = text.floor_char_boundary(range.start.saturating_sub(CONTEXT));
    let to = text.floor_char_boundary(range.start + CONTEXT);
    let (before, after) = (&text[from..range.start], &text[range.start..to]);
    let mut excerpt = match before.rsplit_once(is_line_end) {
        Some((_, before)) => shown(before),
        None => format!("{}{}", if from > 0 { "..." } else { "" }, shown(before)),
    };
    let (after, ellipsis) = match after.split_once(is_line_end) {
        Some((after, _)) => (after, ""),
        None => (after, if to < text.len() { "..." } else { "" }),
    };
    let (marked, rest) = after.split_at(range.len().min(after.len()));
    let start = excerpt.len();
    excerpt += &shown(marked);
    let span = start..excerpt.len();
    (excerpt + &shown(rest) + ellipsis, span)
}
