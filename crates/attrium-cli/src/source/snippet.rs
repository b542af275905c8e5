//! Lines of the source, with remarks under their columns.

use std::fmt::Write;

use attrium::source::{Location, Program};
use attrium_io::{is_unprintable, printable};
use unicode_width::UnicodeWidthStr;

use crate::output::{self, FAINT, styled};

/// How many characters of a line are shown before a remark's column, and in all.
const LONGEST_LEAD: usize = 100;
const LONGEST_LINE: usize = 140;

/// Each place with its line, and each remark below that. One with no place stands alone. Remarks are printable.
pub fn render(program: &Program, remarks: &[(Option<&Location>, String)]) -> String {
    let label = |location: &Location| printable(&location.to_string()).into_owned();
    let labels: Vec<_> = remarks.iter().filter_map(|it| it.0).map(label).collect();
    let (width, mut text, mut shown) = (output::column_width(&labels), String::new(), None);
    for (location, remark) in remarks {
        let Some((location, line)) = location.and_then(|it| Some((it, program.line(it)?))) else {
            let place = location.map(label).unwrap_or_default();
            let _ = writeln!(text, "  {}  {remark}", styled(FAINT, format!("{place:width$}")));
            shown = None;
            continue;
        };
        let (code, lead) = excerpt(&line, location.column);
        let key = (&location.file, location.line, code);
        let margin = match shown.take().filter(|(last, _)| *last == key) {
            Some((_, margin)) => margin,
            None => {
                let place = format!("{:width$}", label(location));
                let _ = writeln!(text, "  {}  {}", styled(FAINT, &place), key.2);
                place.width()
            }
        };
        let _ = writeln!(
            text,
            "  {:indent$}  {} {remark}",
            "",
            styled(FAINT, '^'),
            indent = margin + lead
        );
        shown = Some((key, margin));
    }
    text
}

/// A place with its title, and under that its line with `length` bytes marked and a remark.
pub fn underlined(
    program: &Program,
    location: &Location,
    length: u32,
    [title, remark]: [&str; 2],
) -> String {
    let place = printable(&location.to_string()).into_owned();
    let mut text = format!("  {}  {}\n", styled(FAINT, place), printable(title));
    let (mut marks, remark) = (String::new(), printable(remark));
    if let Some(line) = program.line(location) {
        let (code, lead) = excerpt(&line, location.column);
        let start = line.floor_char_boundary(location.column.saturating_sub(1) as usize);
        let marked = &line[start..line.floor_char_boundary(start + length as usize)];
        let width = marked.width().min(code.width().saturating_sub(lead)).max(1);
        marks = format!("{:lead$}{} ", "", styled(FAINT, "^".repeat(width)));
        let _ = writeln!(text, "     {code}");
    }
    text + format!("     {marks}{remark}").trim_end() + "\n"
}

/// The line without its indentation, cut short if it is long, and the width of that before `column`.
fn excerpt(line: &str, column: u32) -> (String, usize) {
    let at = line.floor_char_boundary(column.saturating_sub(1) as usize);
    let shown = |character| match character {
        '\t' => ' ',
        _ if is_unprintable(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    let before: Vec<_> = line[..at].trim_start().chars().map(shown).collect();
    let after = if before.is_empty() { line[at..].trim() } else { line[at..].trim_end() };
    let mut code = match before.len() > LONGEST_LEAD {
        true => format!("...{}", String::from_iter(&before[before.len() - LONGEST_LEAD / 2..])),
        false => String::from_iter(&before),
    };
    let (lead, mut rest) = (code.width(), after.chars().map(shown));
    code.extend(
        rest.by_ref().take(LONGEST_LINE.saturating_sub(lead).max(LONGEST_LINE - LONGEST_LEAD)),
    );
    (if rest.next().is_some() { code + "..." } else { code }, lead)
}
