//! The hover of a block: how control gets there, and the loop that it is in.

use attrium::syntax::Token;
use attrium::{Block, Module, Result, Snapshot};

use crate::location::Location;
use crate::markup::{Markup, Paragraph, Span};
use crate::navigation::definitions;

const MOST_BLOCKS: usize = 8;

pub(super) fn describe(
    db: &Snapshot,
    module: Module,
    token: &Token,
    markup: &mut Markup,
) -> Result<()> {
    // Going by the definition finds the block of a `blockaddress` in its own function.
    let Some(place) = definitions(db, module, token.range.start)?.pop() else { return Ok(()) };
    let Some(function) = db.function_at(module, place.range.start)? else { return Ok(()) };
    let Some(block) = db.block(function, token.text)? else { return Ok(()) };
    markup.code(format!("label {}", db.block_name(block)?));
    if !db.is_reachable(block)? {
        markup.text("No execution with defined behaviour enters this block.");
    }
    let Some(mut predecessors) = db.predecessors(block)? else { return Ok(()) };
    predecessors.dedup();
    list(db, "predecessors", &predecessors, markup)?;
    match db.enclosing_loops(block)?[..] {
        [] => Ok(()),
        [header, ref outer @ ..] => {
            let depth = if outer.is_empty() {
                String::new()
            } else {
                format!(" of depth {}", outer.len() + 1)
            };
            if header != block {
                return list(db, &format!("in a loop{depth}, with the header"), &[header], markup);
            }
            let mut latches = Vec::new();
            for from in predecessors {
                latches.extend(db.dominates(block, from)?.then_some(from));
            }
            list(
                db,
                &format!("the header of a loop{depth}, which comes back from"),
                &latches,
                markup,
            )
        }
    }
}

fn list(db: &Snapshot, heading: &str, blocks: &[Block], markup: &mut Markup) -> Result<()> {
    let mut spans = Vec::new();
    for &block in blocks.iter().take(MOST_BLOCKS) {
        spans.push(Span::Text(if spans.is_empty() { format!("{heading}: ") } else { ", ".into() }));
        spans.push(Span::Code(db.block_name(block)?.to_string()));
        let module = block.function().module();
        spans.extend(db.block_range(block)?.map(|range| Span::Link(Location { module, range })));
    }
    if blocks.len() > MOST_BLOCKS {
        spans.push(Span::Text(format!(" and {} more", blocks.len() - MOST_BLOCKS)));
    }
    markup.paragraphs.extend((!spans.is_empty()).then_some(Paragraph::Item(0, spans)));
    Ok(())
}
