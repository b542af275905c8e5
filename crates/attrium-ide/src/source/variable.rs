//! The hover of a variable.

use std::ops::Range;

use attrium::source::{Program, Read};
use attrium::{Result, Snapshot};

use super::cursor::{Cursor, definition_around, is_in_prose, word_at};
use super::{chain, function};
use crate::markup::{Markup, Paragraph, Span, spans};

const MOST_READS: usize = 3;
const MOST_REASONS: usize = 4;
const LATER: &str = ", where it is read later";

/// `word` is where its name is in the line.
pub(super) fn describe(
    db: &Snapshot,
    program: &Program,
    cursor: Cursor,
    word: Range<usize>,
    markup: &mut Markup,
) -> Result<()> {
    let name = &cursor.text[word.clone()];
    let Some(innermost) = definition_around(db, program, cursor.file, cursor.line)? else {
        return Ok(());
    };
    // The line on which a closure starts or ends has code of the function around it too.
    let around = program
        .definitions()
        .iter()
        .filter(|it| it.location == innermost.location || innermost.is_inside(it));
    let mut reads = Vec::new();
    for definition in around {
        let is_own = std::ptr::eq(definition, innermost);
        reads.extend(program.reads(db, definition)?.into_iter().filter(|it| {
            it.variable == name
                && it.is_spelled
                && *it.location.file == *cursor.file
                && (is_own || it.location.line == cursor.line)
        }));
    }
    if reads.is_empty() {
        return function::describe_pointer(db, program, innermost, name, markup);
    }

    // A range is about one read. Unless that is certainly the word under the cursor, the hover says which it is.
    let here = Vec::from_iter(reads.iter().filter(|it| it.location.line == cursor.line));
    let is_unedited =
        |read: &Read| program.line(&read.location).is_some_and(|it| it == cursor.text);
    let is_at_word = |it: &&&Read| it.location.column as usize == word.start + 1 && is_unedited(it);
    if let Some(read) = here.iter().find(is_at_word) {
        return explain(db, program, read, "", markup);
    }
    let is_mention = |&(at, _): &(usize, &str)| {
        word_at(cursor.text, at) == (at..at + name.len()) && !is_in_prose(&cursor.text[..at])
    };
    match here[..] {
        [read] if cursor.text.match_indices(name).filter(is_mention).count() == 1 => {
            explain(db, program, read, ", where this line reads it", markup)
        }
        [] => {
            for read in reads.iter().filter(|it| it.location.line > cursor.line).take(MOST_READS) {
                if is_declared_on(db, program, read, cursor.line)? {
                    return explain(db, program, read, LATER, markup);
                }
            }
            Ok(())
        }
        _ => here.iter().take(MOST_READS).try_for_each(|read| {
            explain(
                db,
                program,
                read,
                &format!(", as it is read at column {}", read.location.column),
                markup,
            )
        }),
    }
}

/// Another variable of that name may hide it at the read.
fn is_declared_on(db: &Snapshot, program: &Program, read: &Read, line: u32) -> Result<bool> {
    let mut lines = Vec::new();
    for instruction in program.instructions_at(db, &read.location.file, read.location.line)? {
        let variables = db.variables_in_scope(instruction)?.into_iter();
        lines.extend(variables.filter(|it| it.name == read.variable).map(|it| it.line));
    }
    Ok(!lines.is_empty() && lines.iter().all(|&it| it == line))
}

fn explain(
    db: &Snapshot,
    program: &Program,
    read: &Read,
    place: &str,
    markup: &mut Markup,
) -> Result<()> {
    if !read.range.is_notable() {
        return Ok(());
    }
    let explanation = program.explain_read(db, read)?;
    let mut heading = spans(&format!("{}{place}", explanation.verdict), None);
    heading.extend((place == LATER).then(|| Span::SourceLink(read.location.clone())));
    markup.paragraphs.push(Paragraph::Text(heading));
    // The first step is the read itself.
    for (words, location) in
        chain::links(&explanation.steps).into_iter().skip(1).take(MOST_REASONS.min(markup.room()))
    {
        let line = spans(&words, None).into_iter().chain(location.map(Span::SourceLink));
        markup.paragraphs.push(Paragraph::Item(0, line.collect()));
    }
    Ok(())
}
