//! The `FUNCTION [VARIABLE] [ATTRIBUTE]` arguments of `explain` and `graph` on a project.

use attrium::AttributeKind;
use attrium::source::{Definition, SourceExplanation, Subject};

use super::{View, why_not_analysed};
use crate::failure::Failure;
use crate::subject::Topic;

/// An attribute's keyword or `range`, and the explanation.
pub type Answer = (&'static str, SourceExplanation);

/// The answers about each function that `name` stands for. An overload to which the words do not apply is left out,
/// unless that leaves none.
pub fn answers(
    view: &View,
    name: &str,
    words: &[String],
    line: Option<u32>,
) -> Result<Vec<(Definition, Vec<Answer>)>, Failure> {
    let (mut found, mut first_failure) = (Vec::new(), None);
    for definition in view.select(&[name.to_owned()])? {
        match ask(view, &definition, words, line) {
            Ok(answers) => found.push((definition, answers)),
            Err(failure) => _ = first_failure.get_or_insert(failure),
        }
    }
    first_failure.filter(|_| found.is_empty()).map_or(Ok(found), Err)
}

/// Never empty.
fn ask(
    view: &View,
    definition: &Definition,
    words: &[String],
    line: Option<u32>,
) -> Result<Vec<Answer>, Failure> {
    let (View { db, program, .. }, function) = (view, &definition.name);
    let (mut subjects, mut reads, mut rest) = (vec![Subject::Function], Vec::new(), words);
    if let [name, others @ ..] = words {
        let named = program.subjects_named(db, definition, name)?;
        // Only a range needs the reads, and they cost the most.
        if named.is_empty() || others.first().is_none_or(|topic| topic == "range") {
            reads = program.reads(db, definition)?;
            reads.retain(|read| read.variable == *name);
        }
        // A variable may be called `memory` or `range`.
        if !named.is_empty() || !reads.is_empty() {
            (subjects, rest) = (named, others);
        } else if matches!(name.as_str(), "ret" | "result" | "return") {
            (subjects, rest) = (vec![Subject::Result], others);
        } else if !Topic::is_topic(name) {
            return Err(no_such_variable(view, definition, name)?);
        }
    }
    let topic = match rest {
        [] => None,
        [word] => Some(Topic::parse_plain(word)?),
        [word, extra, ..] => {
            return Err(Failure::new(format_args!("unexpected `{extra}` after `{word}`")));
        }
    };

    let mut answers = Vec::new();
    let is_range = topic.is_some_and(Topic::is_range);
    if topic.is_none() || is_range {
        reads.retain(|read| line.is_none_or(|line| read.location.line == line));
        // Where something is known, the other reads would only bury it.
        let has_known = reads.iter().any(|read| !read.range.is_unknown());
        for read in reads.iter().filter(|read| !has_known || !read.range.is_unknown()) {
            answers.push(("range", program.explain_read(db, read)?));
        }
    }
    for subject in subjects.iter().filter(|_| line.is_none()) {
        let kinds: Vec<AttributeKind> = match topic {
            None => program.questions(db, definition, subject)?,
            Some(Topic::Attribute(kind)) if !is_range || *subject == Subject::Result => vec![kind],
            Some(_) => Vec::new(),
        };
        for kind in kinds {
            answers.extend(
                program.explain(db, definition, subject, kind)?.map(|it| (kind.keyword(), it)),
            );
        }
    }
    if !answers.is_empty() {
        return Ok(answers);
    }
    Err(Failure::new(match (topic, &subjects[..]) {
        _ if program.attributes(db, definition)?.is_none() => {
            format!("`{function}` is not analysed: {}", why_not_analysed(definition))
        }
        (Some(Topic::Equivalence), _) => {
            "equivalences are explained on IR, not on a project".into()
        }
        (_, [Subject::Function]) if is_range || line.is_some() => {
            "name the integer variable whose range you mean".into()
        }
        (Some(Topic::Attribute(kind)), [Subject::Function]) => {
            format!("`{kind}` does not apply to a function; name a parameter or `result` before it")
        }
        (_, [Subject::Result]) if line.is_some() => {
            "`--line` is for a variable, not for the result".into()
        }
        (_, [Subject::Result]) if is_range => format!("`{function}` returns no integer"),
        (None, [Subject::Result]) => format!(
            "there is nothing to explain: `{function}` returns no integer, and no pointer that could be null"
        ),
        (Some(Topic::Attribute(kind)), _) if !is_range => {
            format!("`{kind}` does not apply to `{}` in `{function}`", words[0])
        }
        _ if is_range || line.is_some() => {
            let place = line.map(|line| format!(" on line {line}")).unwrap_or_default();
            format!("`{function}` has no read of an integer `{}`{place}", words[0])
        }
        _ => format!(
            "there is nothing to explain: `{}` is no pointer, and no integer that `{function}` reads",
            words[0]
        ),
    }))
}

fn no_such_variable(view: &View, definition: &Definition, name: &str) -> Result<Failure, Failure> {
    let View { db, program, .. } = view;
    let subjects = program.attributes(db, definition)?.into_iter().flat_map(|it| it.subjects);
    let mut names: Vec<_> = subjects
        .filter_map(|it| if let Subject::Variable(name) = it.subject { Some(name) } else { None })
        .collect();
    for read in program.reads(db, definition)?.into_iter().filter(|read| read.is_spelled) {
        names.extend((!names.contains(&read.variable)).then_some(read.variable));
    }
    let message = format!(
        "`{name}` is no effect or attribute, and no parameter of `{}` or variable that can be followed in it",
        definition.name,
    );
    Ok(match Topic::nearest_plain(name, &names) {
        Some(meant) => Failure::new(format_args!("{message}; did you mean `{meant}`?")),
        None if names.is_empty() => Failure::new(message),
        None => Failure::Choice(message + "; it has these", names),
    })
}
