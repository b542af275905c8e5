//! Decides what the word under the cursor names.

use attrium::source::{Definition, Language, Program};
use attrium::{Result, Snapshot};

use super::cursor::{Cursor, is_in_prose, is_in_word, word_at};
use super::{effects, function, variable};
use crate::hover::Hover;
use crate::markup::{Markup, Paragraph, Span, grouped};

const MOST_OVERLOADS: usize = 3;

/// On a function's name, where it is defined, declared or called: its effects and what it does with each pointer, with
/// the chain of what fails. On an integer variable: its range there, and why. On a pointer: what is done with it.
/// `None` if nothing is known, so that the language's own hover stands alone. The range is within the line.
pub fn hover(db: &Snapshot, program: &Program, cursor: Cursor) -> Result<Option<Hover>> {
    let range = word_at(cursor.text, cursor.offset);
    let (before, word) = (&cursor.text[..range.start], &cursor.text[range.clone()]);
    if word.is_empty() || is_in_prose(before) {
        return Ok(None);
    }
    let mut markup = Markup::default();
    let (before, after) = (before.trim_end(), cursor.text[range.end..].trim_start());
    let is_member = before.ends_with("->")
        || before.ends_with("::")
        || before.ends_with('.') && !before.ends_with("..");
    if !is_member && !after.starts_with('(') {
        variable::describe(db, program, cursor, range.clone(), &mut markup)?;
    }
    if markup.paragraphs.is_empty() {
        let may_declare = !is_member && (after.starts_with('(') || after.starts_with(") ("));
        let spelling = if before.ends_with('~') { &format!("~{word}") } else { word };
        for definition in named(db, program, cursor, [word, spelling], may_declare)?
            .into_iter()
            .take(MOST_OVERLOADS)
        {
            let is_here = *definition.location.file == *cursor.file
                && definition.location.line == cursor.line;
            function::describe(db, program, definition, !is_here, &mut markup)?;
        }
    }
    if markup.paragraphs.is_empty()
        && (after.starts_with('(') || after.starts_with("::<") || after.starts_with('<'))
    {
        describe_library_call(db, program, cursor, word, &mut markup)?;
    }
    Ok((!markup.paragraphs.is_empty()).then_some(Hover { range, markup }))
}

fn describe_library_call(
    db: &Snapshot,
    program: &Program,
    cursor: Cursor,
    word: &str,
    markup: &mut Markup,
) -> Result<()> {
    let mut callees = Vec::new();
    for instruction in program.instructions_at(db, cursor.file, cursor.line)? {
        // A call that was inlined here from a library is not one that the line spells.
        let is_spelled = |it: attrium::SourceLocation| program.own(&it).is_some();
        if let Some(callee) = db.operation(instruction)?.and_then(|it| it.callee)
            && db.source_location(instruction)?.is_some_and(is_spelled)
        {
            let name = program.name_of(db, callee)?;
            callees.extend(is_called(&name, [word; 2]).then_some((name, callee)));
        }
    }
    for (name, instances) in grouped(callees).into_iter().take(MOST_OVERLOADS) {
        markup.paragraphs.push(Paragraph::Text(vec![Span::Code(name)]));
        effects::describe_library(db, &instances, markup)?;
    }
    Ok(())
}

/// Whether one of `words` is the last part of a qualified name. `operator` stands for any operator.
fn is_called(name: &str, words: [&str; 2]) -> bool {
    let last = name.rsplit("::").next().unwrap_or(name);
    let is_operator =
        last.strip_prefix("operator").is_some_and(|rest| !rest.starts_with(is_in_word));
    words.contains(&last) || is_operator && words[0] == "operator"
}

/// Those that the line defines, or else calls, or else declares.
fn named<'p>(
    db: &Snapshot,
    program: &'p Program,
    cursor: Cursor,
    words: [&str; 2],
    may_declare: bool,
) -> Result<Vec<&'p Definition>> {
    let Cursor { file, line, .. } = cursor;
    let mut all =
        Vec::from_iter(program.definitions().iter().filter(|it| is_called(&it.name, words)));
    let is_here = |it: &&Definition| *it.location.file == *file && it.location.line == line;
    if all.is_empty() || all.iter().any(is_here) {
        all.retain(is_here);
        return Ok(all);
    }
    let (code, mut called) = (program.instructions_at(db, file, line)?, Vec::new());
    for &instruction in &code {
        if let Some(callee) = db.operation(instruction)?.and_then(|it| it.callee) {
            called.extend(program.definition_of(db.linked_definition(callee)?.unwrap_or(callee)));
        }
        let frames = db.source_frames(instruction)?;
        let is_inlined = |it: &&&Definition| {
            frames.iter().rev().skip(1).any(|frame| {
                frame.function.name == it.name && frame.function.location.line == it.location.line
            })
        };
        called.extend(all.iter().filter(is_inlined));
    }
    if !code.is_empty() {
        all.retain(|it| called.iter().any(|other| std::ptr::eq(*other, *it)));
        return Ok(all);
    }
    // A line without code may be a prototype. It never means another file's `static` function, and the text does not
    // tell whose member it would be.
    let mut declared = Vec::new();
    for definition in all.into_iter().filter(|it| it.language != Language::Rust && may_declare) {
        let Some(&instance) = definition.instances.first() else { continue };
        let is_visible = *definition.location.file == *file
            || db.source_function(instance)?.is_some_and(|it| !it.is_local);
        let is_member = db
            .source_signature(instance)?
            .is_none_or(|it| it.parameters.iter().any(|it| it.is_artificial));
        declared.extend((is_visible && !is_member).then_some(definition));
    }
    Ok(declared)
}
