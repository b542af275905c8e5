//! Why the facts that one might hope for are missing. Each cause is given once, with all the facts that it costs.

use attrium::{
    AttributeKind as Kind, Explanation, Function, Instruction, Opcode, Position, Result, Snapshot,
    Step,
};

use crate::location::Location;
use crate::markup::{Markup, grouped, listed};
use crate::shape;

/// What one hopes for of a function or a call.
pub(crate) const OF_FUNCTIONS: [Kind; 6] =
    [Kind::ReadOnly, Kind::NoFree, Kind::NoSync, Kind::NoUnwind, Kind::WillReturn, Kind::NoRecurse];

/// What one hopes for of a pointer.
pub(crate) const OF_POINTERS: [Kind; 3] = [Kind::Captures, Kind::ReadOnly, Kind::NoFree];

const MOST_SUBJECTS: usize = 4;

/// Says what in the function's own body defeats each of `questions` that fails. `subject` names a
/// position, where that is not clear.
pub(super) fn briefly(
    db: &Snapshot,
    questions: impl IntoIterator<Item = (Position, Kind)>,
    subject: impl Fn(Position) -> Option<String>,
    markup: &mut Markup,
) -> Result<()> {
    describe(db, &brief_explanations(db, questions)?, subject, markup)
}

/// Of the questions that fail.
pub(crate) fn brief_explanations(
    db: &Snapshot,
    questions: impl IntoIterator<Item = (Position, Kind)>,
) -> Result<Vec<Explanation>> {
    db.explain_briefly(&failing(db, questions)?)
}

/// Follows each failure into callees, down to its cause.
pub(super) fn in_full(
    db: &Snapshot,
    position: Position,
    kinds: &[Kind],
    markup: &mut Markup,
) -> Result<()> {
    let mut explanations = Vec::new();
    for (position, kind) in failing(db, kinds.iter().map(|&kind| (position, kind)))? {
        explanations.extend(db.explain(position, kind)?);
    }
    describe(db, &explanations, |_| None, markup)
}

fn failing(
    db: &Snapshot,
    questions: impl IntoIterator<Item = (Position, Kind)>,
) -> Result<Vec<(Position, Kind)>> {
    let mut failing = Vec::new();
    for (position, kind) in questions {
        if !db.attributes(position)?.holds(kind) {
            failing.push((position, kind));
        }
    }
    Ok(failing)
}

/// Where a chain ends. All calls to one declaration have the same cause.
fn cause(explanation: &Explanation) -> Option<(Function, Option<Instruction>)> {
    explanation.steps.last().map(|step| (step.function, step.instruction))
}

fn describe(
    db: &Snapshot,
    explanations: &[Explanation],
    subject: impl Fn(Position) -> Option<String>,
    markup: &mut Markup,
) -> Result<()> {
    let mut causes = grouped(explanations.iter().map(|it| (cause(it), it)));
    if causes.is_empty() {
        return Ok(());
    }
    causes.sort_by_key(|(_, costs)| std::cmp::Reverse(costs.len()));
    markup.text("Not deduced:");
    let room = markup.room().max(2);
    let shown = if causes.len() > room { room - 1 } else { causes.len() };
    let (lines_each, rest) = (room / causes.len().min(room), &causes[shown..]);
    for (_, alike) in &causes[..shown] {
        chain(db, &costs(alike, &subject), alike, lines_each, markup)?;
    }
    if !rest.is_empty() {
        let all = Vec::from_iter(rest.iter().flat_map(|(_, alike)| alike.iter().copied()));
        markup.item(0, &format!("{}: {} other causes", costs(&all, &subject), rest.len()), None);
    }
    Ok(())
}

/// Such as "`nofree nosync`, and `captures(none)` on `%p` and `%q`".
fn costs(explanations: &[&Explanation], subject: impl Fn(Position) -> Option<String>) -> String {
    let by_position = grouped(explanations.iter().map(|it| (it.position, spelling(it))));
    let by_facts = grouped(
        by_position.into_iter().map(|(position, facts)| (facts.join(" "), subject(position))),
    );
    let phrase = |(facts, subjects): (String, Vec<Option<String>>)| match &Vec::from_iter(
        subjects.into_iter().flatten(),
    )[..]
    {
        [] => format!("`{facts}`"),
        subjects => format!("`{facts}` on {}", listed(subjects, MOST_SUBJECTS)),
    };
    Vec::from_iter(by_facts.into_iter().map(phrase)).join(", and ")
}

fn spelling(explanation: &Explanation) -> String {
    match (explanation.attribute, explanation.position) {
        (Kind::Captures, _) => "captures(none)".to_owned(),
        (Kind::ReadOnly, Position::Function(_) | Position::Call(_)) => "memory(read)".to_owned(),
        (kind, _) => kind.to_string(),
    }
}

/// One chain for all of `alike`, in at most `lines` lines. A longer one loses steps after its first.
fn chain(
    db: &Snapshot,
    costs: &str,
    alike: &[&Explanation],
    lines: usize,
    markup: &mut Markup,
) -> Result<()> {
    let Some(shortest) = alike.iter().min_by_key(|it| it.steps.len()) else { return Ok(()) };
    let Some((last, before)) = shortest.steps.split_last() else { return Ok(()) };
    let mut steps = Vec::new();
    for step in before {
        if !only_moves_the_value(db, step)? {
            steps.push((step, step.message.clone()));
        }
    }
    // What the cause does is worded for one fact. The part before that is true of them all.
    let is_shared =
        alike.iter().all(|it| it.steps.last().is_some_and(|it| it.message == last.message));
    let cut = [", so it may", ": it may"].iter().find_map(|it| last.message.split_once(it));
    let ending = cut.filter(|_| !is_shared).map_or(&*last.message, |(general, _)| general);
    let callee = db.function_name(last.function)?.readable();
    let about_callee = [format!("`{callee}` "), format!("{callee} ")];
    let predicate = about_callee.iter().find_map(|name| {
        ending
            .strip_prefix(name)
            .filter(|_| steps.last().is_some_and(|it| it.1.ends_with(name.trim_end())))
    });
    match (predicate, steps.last_mut()) {
        (Some(predicate), Some((_, call))) => *call += &format!(", which {predicate}"),
        _ => steps.push((last, ending.to_owned())),
    }

    let hidden =
        1.min(lines - 1)..steps.len().saturating_sub(lines.max(2) - 1).max(1.min(lines - 1));
    let (mut previous, mut heading) = (shortest.position.function(), format!("{costs}: "));
    for (index, (step, message)) in steps.iter().enumerate().filter(|it| !hidden.contains(&it.0)) {
        let mut line = message.clone();
        if step.function != previous && step.instruction.is_some() {
            line = format!("in `{}`, {line}", db.function_name(step.function)?.readable());
        }
        if index == hidden.end && !hidden.is_empty() && heading.is_empty() {
            line = format!("… {line}");
        }
        let depth = usize::from(heading.is_empty());
        markup.item(depth, &(std::mem::take(&mut heading) + &line), Some(place(db, step)?));
        previous = step.function;
    }
    Ok(())
}

/// A step through a stack slot or an offset, which is on the way to nearly every cause in unoptimised code.
fn only_moves_the_value(db: &Snapshot, step: &Step) -> Result<bool> {
    let Some(instruction) = step.instruction else { return Ok(false) };
    let is_call = |it: attrium::Operation| {
        matches!(it.opcode, Opcode::Call | Opcode::Invoke | Opcode::CallBr)
    };
    Ok(!db.operation(instruction)?.is_none_or(is_call))
}

fn place(db: &Snapshot, step: &Step) -> Result<Location> {
    match step.instruction {
        Some(instruction) => shape::instruction_location(db, instruction),
        None => shape::name_location(db, step.function),
    }
}
