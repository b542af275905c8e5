//! Attrium's range for each integer, beside LazyValueInfo's.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use attrium::{Opcode, Value};

use super::lazy_values::{self, Lattice};
use super::loaded::{Loaded, is_integer};
use super::rows::{self, Place, RangeRow};
use super::score::Score;

pub fn compare(attrium: &Path, text: &str) -> Result<Score> {
    let (text, printed) = lazy_values::print(text)?;
    let module = Loaded::new(&text)?;
    let rows: Vec<RangeRow> = rows::read(attrium, "ranges", &text)?;
    let rows = BTreeMap::from_iter(rows.iter().map(|row| (&row.place, row)));

    let (mut score, mut skipped) = (Score { peer: "LazyValueInfo", ..Score::default() }, 0);
    for &function in &module.functions {
        let mut is_printed = false;
        for value in module.db.values(function)? {
            for place in places(&module, value)? {
                let Some(&theirs) = printed.get(&place) else { continue };
                is_printed = true;
                let is_known = match theirs {
                    Lattice::Full => false,
                    Lattice::Range { .. } => true,
                    // Values of every type can be empty.
                    Lattice::Empty => is_an_integer(&module, value)?,
                };
                let ours = rows.get(&place);
                score.theirs += usize::from(is_known);
                score.ours += usize::from(ours.is_some());
                let (is_looser, is_tighter) = match ours {
                    Some(ours) if is_known => {
                        let [ours, theirs] = [lattice(ours)?, theirs].map(|it| size(it, ours.bits));
                        (ours > theirs, ours < theirs)
                    }
                    _ => (is_known, ours.is_some()),
                };
                score.missed.extend(is_looser.then(|| format!("{place} is {theirs:?}")));
                score.beyond += usize::from(is_tighter);
            }
        }
        skipped += usize::from(!is_printed);
    }
    let all = module.functions.len();
    score.note =
        (skipped > 0).then(|| format!("LLVM prints nothing for {skipped} of {all} functions"));
    Ok(score)
}

/// Where `attrium ranges` lists a value: in its own block, and where something other than a phi uses it.
fn places(module: &Loaded, value: Value) -> Result<Vec<Place>> {
    let db = &module.db;
    let mut blocks = match value.instruction() {
        Some(instruction) => Vec::from_iter(db.instruction_block(instruction)?),
        None => vec![db.blocks(value.function())?[0]],
    };
    for found in db.uses(value)?.unwrap_or_default() {
        if module.opcode(found.user)? != Opcode::Phi {
            blocks.extend(db.instruction_block(found.user)?);
        }
    }
    let places = blocks.into_iter().map(|block| Place::of(db, value, block));
    let mut places = places.collect::<Result<Vec<_>>>()?;
    places.sort();
    places.dedup();
    Ok(places)
}

fn is_an_integer(module: &Loaded, value: Value) -> Result<bool> {
    let Some(instruction) = value.instruction() else { return Ok(false) };
    Ok(module.scalar_type(instruction)?.is_some_and(is_integer))
}

fn lattice(row: &RangeRow) -> Result<Lattice> {
    match row.lower.as_ref().zip(row.upper.as_ref()) {
        Some((lower, upper)) => Lattice::between(lower, upper).context("a bound is no number"),
        None => Ok(Lattice::Empty),
    }
}

/// How many values it has.
fn size(lattice: Lattice, bits: u32) -> u128 {
    let all = u128::MAX >> 128u32.saturating_sub(bits);
    match lattice {
        Lattice::Empty => 0,
        Lattice::Range { lower, upper } => upper.wrapping_sub(lower) as u128 & all,
        Lattice::Full => all,
    }
}
