//! Renders a hover as Markdown, in which nothing from a module is markup, or as plain text.

use attrium::Result;
use attrium_ide::{Markup, Paragraph, Span};
use gen_lsp_types as lsp;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::context::Context;
use crate::text::{one_line, printable};
use crate::uri::file_name;

/// `link` finds where a link leads. Those to other documents than `here` name their file.
pub fn render(
    context: &Context,
    here: &lsp::Uri,
    markup: &Markup,
    link: impl Fn(&Span) -> Result<Option<lsp::Location>>,
) -> Result<lsp::MarkupContent> {
    let is_markdown = context.support.reads_markdown;
    let line = |spans: &[Span]| -> Result<String> {
        let span = |span: &Span| match span {
            Span::Text(text) if is_markdown => Ok(escaped(text)),
            Span::Text(text) => Ok(one_line(text)),
            Span::Code(code) if is_markdown => Ok(code_span(code)),
            Span::Code(code) => Ok(one_line(code)),
            _ => Ok(link(span)?.map(|to| spelled(&to, here, is_markdown)).unwrap_or_default()),
        };
        spans.iter().map(span).collect()
    };
    let mut value = String::new();
    let mut is_in_list = false;
    for paragraph in &markup.paragraphs {
        let was_in_list =
            std::mem::replace(&mut is_in_list, matches!(paragraph, Paragraph::Item(..)));
        if !value.is_empty() {
            value += if was_in_list && is_in_list { "\n" } else { "\n\n" };
        }
        value += &match paragraph {
            Paragraph::Code(code) if is_markdown => code_block(code),
            Paragraph::Code(code) => printable(code),
            Paragraph::Text(spans) => line(spans)?,
            Paragraph::Item(depth, spans) => format!("{}- {}", "  ".repeat(*depth), line(spans)?),
            _ => continue,
        };
    }
    let kind = if is_markdown { lsp::MarkupKind::Markdown } else { lsp::MarkupKind::PlainText };
    Ok(lsp::MarkupContent { kind, value })
}

fn spelled(
    lsp::Location { uri, range }: &lsp::Location,
    here: &lsp::Uri,
    is_markdown: bool,
) -> String {
    const ENDS_A_LINK: &AsciiSet =
        &CONTROLS.add(b' ').add(b'(').add(b')').add(b'<').add(b'>').add(b'\\').add(b'`');
    let line = range.start.line + 1;
    let label =
        if uri == here { format!("line {line}") } else { format!("{}:{line}", file_name(uri)) };
    match is_markdown {
        true => format!(
            " ([{}]({}#L{line}))",
            escaped(&label),
            utf8_percent_encode(&uri.0, ENDS_A_LINK)
        ),
        false => format!(" ({})", one_line(&label)),
    }
}

/// Terminal editors show the backslashes, so only what could start markup gets one.
fn escaped(text: &str) -> String {
    let text = one_line(text);
    let mut result = String::new();
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let is_inside_word =
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | ']' | '<' | '&' | '~' | '|' | '$' => true,
            '_' => !is_inside_word,
            '#' | '>' | '-' | '+' => before.trim_start().is_empty(),
            // A bare address becomes a link in some dialects.
            ':' => after.starts_with("//"),
            '.' => before.ends_with("www"),
            _ => false,
        };
        if is_markup {
            result.push('\\');
        }
        result.push(character);
    }
    result
}

fn longer_fence(code: &str, shortest: usize) -> String {
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(shortest.max(longest_run + 1))
}

fn code_span(code: &str) -> String {
    let (fence, padding) = (longer_fence(code, 1), if code.contains('`') { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", one_line(code))
}

fn code_block(code: &str) -> String {
    let fence = longer_fence(code, 3);
    format!("{fence}llvm\n{}\n{fence}", printable(code))
}
