//! Why the facts that one might hope for are missing.

use attrium::{AttributeKind as Kind, Explanation, Position, Result, Snapshot, Step};

use crate::{Location, Markup, shape};

/// A longer chain loses steps from its middle.
const LONGEST_CHAIN: usize = 6;

/// Says what in the function's own body defeats each of `questions` that fails. `subject` names a
/// position, where that is not clear.
pub(super) fn briefly(
    db: &Snapshot,
    questions: impl IntoIterator<Item = (Position, Kind)>,
    subject: impl Fn(Position) -> Option<String>,
    markup: &mut Markup,
) -> Result<()> {
    let explanations = db.explain_briefly(&failing(db, questions)?)?;
    describe(db, &explanations, subject, markup)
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

fn describe(
    db: &Snapshot,
    explanations: &[Explanation],
    subject: impl Fn(Position) -> Option<String>,
    markup: &mut Markup,
) -> Result<()> {
    if !explanations.is_empty() {
        markup.text("Not deduced:");
    }
    for of_position in explanations.chunk_by(|a, b| a.position == b.position) {
        let mut rest: Vec<&Explanation> = of_position.iter().collect();
        // Facts that fail for one reason share a line.
        while let Some(&first) = rest.first() {
            let alike: Vec<_> = rest.extract_if(.., |other| has_same_steps(first, other)).collect();
            let facts: Vec<String> = alike.iter().map(|each| spelling(each)).collect();
            let on = subject(first.position).map(|name| format!(" on {name}")).unwrap_or_default();
            chain(db, &format!("`{}`{on}: ", facts.join(" ")), &first.steps, markup)?;
            if let ([_], Some(suggestion)) = (&alike[..], &first.suggestion) {
                markup.item(1, suggestion, None);
            }
        }
    }
    Ok(())
}

fn has_same_steps(a: &Explanation, b: &Explanation) -> bool {
    fn shown(step: &Step) -> impl PartialEq + '_ {
        (step.function, step.instruction, &step.message)
    }
    a.steps.iter().map(shown).eq(b.steps.iter().map(shown))
}

fn spelling(explanation: &Explanation) -> String {
    match (explanation.attribute, explanation.position) {
        (Kind::Captures, _) => "captures(none)".to_owned(),
        (Kind::ReadOnly, Position::Function(_) | Position::Call(_)) => "memory(read)".to_owned(),
        (kind, _) => kind.to_string(),
    }
}

fn chain(db: &Snapshot, heading: &str, steps: &[Step], markup: &mut Markup) -> Result<()> {
    let hidden = LONGEST_CHAIN / 2..steps.len().saturating_sub(LONGEST_CHAIN / 2);
    for (index, step) in steps.iter().enumerate() {
        if index == 0 {
            markup.item(0, &format!("{heading}{}", step.message), Some(place(db, step)?));
        } else if hidden.len() < 2 || !hidden.contains(&index) {
            let mut line = step.message.clone();
            if step.function != steps[index - 1].function && step.instruction.is_some() {
                let name = db.function_name(step.function)?;
                line = format!("in `{}`, {line}", name.readable());
            }
            markup.item(1, &line, Some(place(db, step)?));
        } else if index == hidden.start {
            markup.item(1, &format!("{} more steps", hidden.len()), None);
        }
    }
    Ok(())
}

fn place(db: &Snapshot, step: &Step) -> Result<Location> {
    match step.instruction {
        Some(instruction) => shape::instruction_location(db, instruction),
        None => shape::name_location(db, step.function),
    }
}
