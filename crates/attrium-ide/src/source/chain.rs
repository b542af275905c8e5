//! The steps of an explanation, on one line of a hover.

use attrium::source::SourceStep;

use crate::markup::spans;
use crate::{Markup, Paragraph, Span};

/// A longer chain loses steps from its middle.
const LONGEST_CHAIN: usize = 5;

/// Such as "it calls `grow` (link) → it calls `realloc` (link)", after `heading`.
pub(super) fn add(markup: &mut Markup, heading: &str, steps: &[SourceStep]) {
    let mut line = spans(heading, None);
    let hidden = 2..if steps.len() > LONGEST_CHAIN { steps.len() + 3 - LONGEST_CHAIN } else { 2 };
    for (index, step) in steps.iter().enumerate() {
        if index == hidden.start && !hidden.is_empty() {
            line.push(Span::Text(format!(" → {} more steps", hidden.len())));
        } else if !hidden.contains(&index) {
            let joint = if index == 0 { ": " } else { " → " };
            line.extend(spans(&format!("{joint}{}", words(step)), None));
            line.extend(step.location.clone().map(Span::SourceLink));
        }
    }
    markup.paragraphs.push(Paragraph::Item(0, line));
}

/// A step that has no place says which library function it is in.
pub(super) fn words(step: &SourceStep) -> String {
    match step.folded.last().filter(|it| step.location.is_none() && !step.message.contains(*it)) {
        Some(inside) => format!("in `{inside}`, {}", step.message),
        None => step.message.clone(),
    }
}
