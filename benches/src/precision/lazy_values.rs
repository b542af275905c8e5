//! Gets LazyValueInfo's ranges out of `opt`.
//!
//! Its printer is silent about a function until another pass has asked about it and kept the analysis, and only
//! jump-threading does both. So the ranges describe the module after that pass, which is told to copy no code.

use std::collections::BTreeMap;

use anyhow::Result;

use super::rows::{Named, Place};
use crate::tools::{NAME_VALUES, opt, opt_with_messages};

const COPY_NOTHING: &str = "-jump-threading-threshold=0";

#[derive(Clone, Copy, Debug)]
pub enum Lattice {
    Empty,
    /// It excludes `upper`, and may wrap.
    Range {
        lower: i128,
        upper: i128,
    },
    Full,
}

impl Lattice {
    /// LLVM prints signed bounds, and Attrium unsigned ones.
    pub fn between(lower: &str, upper: &str) -> Option<Self> {
        let number = |text: &str| text.parse().or(text.parse().map(u128::cast_signed)).ok();
        Some(Self::Range { lower: number(lower)?, upper: number(upper)? })
    }

    /// `None` for bounds of over 128 bits.
    fn parse(text: &str) -> Option<Self> {
        match text.strip_prefix("constantrange<") {
            Some(rest) => {
                let (lower, upper) = rest.strip_suffix('>')?.split_once(", ")?;
                Self::between(lower, upper)
            }
            None if text == "unknown" => Some(Self::Empty),
            // A range that may also be `undef` bounds nothing.
            None => Some(Self::Full),
        }
    }
}

/// The module after jump-threading, and all that is printed about its scalars.
pub fn print(text: &str) -> Result<(String, BTreeMap<Place, Lattice>)> {
    let threaded = opt(text, &[COPY_NOTHING, "-passes=jump-threading"])?;
    let passes = "-passes=jump-threading,print<lazy-value-info>";
    let (text, listing) =
        opt_with_messages(&opt(&threaded, &NAME_VALUES)?, &[COPY_NOTHING, passes])?;

    let (mut printed, mut function, mut block) = (BTreeMap::new(), "", "");
    for line in listing.lines() {
        if let Some(rest) = line.strip_prefix("LVI for function '") {
            function = rest.trim_end_matches("':");
        } else if let Some(rest) = line.strip_prefix("; LatticeVal for: '") {
            let Some((value, within, lattice)) = annotation(rest) else { continue };
            let value = Named { function: function.into(), value: unquoted(value) };
            printed.insert(Place { value, block: unquoted(within.unwrap_or(block)) }, lattice);
        } else if !line.starts_with(' ')
            && let Some((label, _)) =
                line.split("; preds").next().and_then(|it| it.rsplit_once(':'))
        {
            block = label;
        }
    }
    Ok((text, printed))
}

/// A value, the block if the line names one, and what is known there.
fn annotation(line: &str) -> Option<(&str, Option<&str>, Lattice)> {
    let (subject, lattice) = line.rsplit_once("' is: ")?;
    let (value, block) = match subject.rsplit_once("' in BB: '%") {
        Some((instruction, block)) => {
            (instruction.strip_prefix("  %")?.split_once(" = ")?.0, Some(block))
        }
        // A parameter is printed after the label of each block.
        None => (subject.split_once(" %")?.1, None),
    };
    let has_vector = subject.contains('<');
    Some((value, block, Lattice::parse(lattice)?)).filter(|_| !has_vector)
}

fn unquoted(name: &str) -> String {
    name.trim_matches('"').into()
}
