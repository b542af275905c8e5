//! The steps of an explanation, on one line of a hover.

use attrium::source::{Location, SourceStep};

use crate::markup::{Markup, Paragraph, Span, spans};

/// A longer chain loses steps from its middle.
const LONGEST_CHAIN: usize = 5;

/// What happens at a step, and where.
pub(super) type Link = (String, Option<Location>);

/// A step that has no place says which library function it is in.
pub(super) fn links(steps: &[SourceStep]) -> Vec<Link> {
    let link = |step: &SourceStep| {
        let inside =
            step.folded.last().filter(|it| step.location.is_none() && !step.message.contains(*it));
        let inside = inside.map(|it| format!("in `{it}`, ")).unwrap_or_default();
        (inside + &step.message, step.location.clone())
    };
    steps.iter().map(link).collect()
}

/// Such as "calls `grow` (link) → `realloc` uses the heap (link)", after `heading`.
pub(super) fn add(markup: &mut Markup, heading: &str, links: &[Link]) {
    let mut line = spans(heading, None);
    let hidden = 2..if links.len() > LONGEST_CHAIN { links.len() + 3 - LONGEST_CHAIN } else { 2 };
    for (index, (words, location)) in links.iter().enumerate() {
        if index == hidden.start && !hidden.is_empty() {
            line.push(Span::Text(format!(" → {} more steps", hidden.len())));
        } else if !hidden.contains(&index) {
            let joint = if index == 0 { ": " } else { " → " };
            line.extend(spans(&format!("{joint}{words}"), None));
            line.extend(location.clone().map(Span::SourceLink));
        }
    }
    markup.paragraphs.push(Paragraph::Item(0, line));
}
