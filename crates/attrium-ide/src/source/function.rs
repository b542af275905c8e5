//! The hover of a source function, and of one of its pointers.

use attrium::source::{Definition, Fact, Program, SourceExplanation, Subject};
use attrium::{AttributeKind as Kind, Result, Snapshot};

use super::{chain, effects};
use crate::markup::{Markup, Paragraph, Span, grouped, spans};

/// The rest have hovers of their own.
const MOST_POINTERS: usize = 4;

pub(super) fn describe(
    db: &Snapshot,
    program: &Program,
    definition: &Definition,
    is_elsewhere: bool,
    markup: &mut Markup,
) -> Result<()> {
    let mut heading = vec![Span::Code(definition.name.clone())];
    heading.extend(is_elsewhere.then(|| Span::SourceLink(definition.location.clone())));
    if definition.instances.len() > 1 {
        heading.extend(spans(&format!(", in all {} instances", definition.instances.len()), None));
    }
    markup.paragraphs.push(Paragraph::Text(heading));
    let Some(known) = program.attributes(db, definition)? else {
        markup.item(0, "is not analysed: the compiler kept no body of it that can be read", None);
        return Ok(());
    };
    effects::describe(db, program, definition, markup)?;
    let facts = known.facts();
    let own = facts.iter().filter(|it| !matches!(it.subject, Subject::Variable(_)));
    let own = Vec::from_iter(own.map(|it| &*it.words));
    if !own.is_empty() {
        markup.item(0, &own.join("; "), None);
    }
    let mut pointers = Vec::new();
    for subject in known.subjects.iter().map(|it| &it.subject) {
        let is_named = matches!(subject, Subject::Variable(name) if !name.starts_with('#'));
        if is_named && program.questions(db, definition, subject)?.contains(&Kind::Captures) {
            pointers.push(subject);
        }
    }
    for subject in pointers.iter().take(MOST_POINTERS) {
        let mut words = Vec::from_iter(facts_about(&facts, subject).map(str::to_owned));
        let failure = program.explain(db, definition, subject, Kind::Captures)?;
        let failure = failure.filter(|it| is_doubt(definition, it));
        if let Some(doubt) = failure.as_ref().map(|it| predicate(definition, it))
            && !words.iter().any(|known| known.contains(doubt))
        {
            words.push(doubt.to_owned());
        }
        if !words.is_empty() {
            chain::add(
                markup,
                &words.join("; "),
                &chain::links(failure.as_ref().map_or(&[], |it| &it.steps)),
            );
        }
    }
    if pointers.len() > MOST_POINTERS {
        markup.item(
            0,
            &format!("{} more pointers have hovers of their own", pointers.len() - MOST_POINTERS),
            None,
        );
    }
    Ok(())
}

/// What `definition` does with a parameter or a local pointer. Each cause is given once.
pub(super) fn describe_pointer(
    db: &Snapshot,
    program: &Program,
    definition: &Definition,
    name: &str,
    markup: &mut Markup,
) -> Result<()> {
    let mut lines = Markup::default();
    for subject in program.subjects_named(db, definition, name)? {
        let kinds = program.questions(db, definition, &subject)?;
        if !kinds.contains(&Kind::Captures) {
            continue;
        }
        let mut all = Vec::new();
        for kind in [Kind::Captures, Kind::ReadOnly, Kind::NoFree]
            .into_iter()
            .filter(|it| kinds.contains(it))
        {
            all.extend(program.explain(db, definition, &subject, kind)?);
        }
        let cause = |it: &SourceExplanation| {
            it.steps.iter().rev().find_map(|step| step.location.clone()).filter(|_| !it.holds)
        };
        for (_, alike) in grouped(all.iter().map(|it| ((it.holds, cause(it)), it))) {
            let words = Vec::from_iter(alike.iter().map(|it| predicate(definition, it).to_owned()));
            chain::add(
                &mut lines,
                &sentence(&words, &subject),
                &chain::links(if is_doubt(definition, alike[0]) { &alike[0].steps } else { &[] }),
            );
        }
    }
    if !lines.paragraphs.is_empty() {
        markup.paragraphs.push(Paragraph::Text(vec![Span::Code(definition.name.clone())]));
        markup.paragraphs.append(&mut lines.paragraphs);
    }
    Ok(())
}

fn facts_about<'a>(facts: &'a [Fact], subject: &'a Subject) -> impl Iterator<Item = &'a str> {
    facts.iter().filter(move |it| it.subject == *subject).map(|it| &*it.words)
}

/// A pointer that is only tested for null or returned is not kept, in any sense that a programmer has.
fn is_doubt(definition: &Definition, explanation: &SourceExplanation) -> bool {
    !explanation.holds && predicate(definition, explanation).starts_with("may ")
}

/// The verdict without the function's name, which heads the hover.
fn predicate<'a>(definition: &Definition, explanation: &'a SourceExplanation) -> &'a str {
    let verdict = &explanation.verdict;
    verdict.strip_prefix(&format!("`{}` ", definition.name)).unwrap_or(verdict)
}

/// "may keep `p` or free it", for "may keep `p`" and "may free `p`".
fn sentence(phrases: &[String], subject: &Subject) -> String {
    let Subject::Variable(name) = subject else { return phrases.join("; ") };
    let shortened = |start: &str| {
        let verbs = phrases.iter().map(|it| it.strip_prefix(start).filter(|it| !it.contains(',')));
        let verbs = verbs.collect::<Option<Vec<_>>>()?;
        let (first, rest) = verbs.split_first()?;
        let joined = |(index, verb): (usize, &&str)| {
            format!(
                "{} {}",
                if index + 1 == rest.len() { " or" } else { "," },
                verb.replace(&format!("`{name}`"), "it")
            )
        };
        Some(format!("{start}{first}{}", String::from_iter(rest.iter().enumerate().map(joined))))
    };
    shortened("does not ").or_else(|| shortened("may ")).unwrap_or_else(|| phrases.join("; "))
}
