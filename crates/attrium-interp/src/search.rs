//! Looks for a run that refutes a claim about a program.

use std::collections::BTreeMap;
use std::fmt;

use crate::claims::Claims;
use crate::machine::{Ending, run};
use crate::program::Program;

#[derive(Debug)]
pub struct Refutation {
    /// Which sort of claim it was.
    pub kind: &'static str,
    pub message: String,
}

/// How the runs so far have ended.
#[derive(Debug, Default)]
pub struct Tally {
    pub endings: BTreeMap<Ending, u64>,
}

impl Tally {
    pub fn runs(&self) -> u64 {
        self.endings.values().sum()
    }

    pub fn defined_runs(&self) -> u64 {
        self.endings.iter().filter(|(ending, _)| ending.is_defined()).map(|(_, count)| count).sum()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} runs, {} of them defined", self.runs(), self.defined_runs())?;
        if f.alternate() {
            self.endings
                .iter()
                .try_for_each(|(ending, count)| write!(f, "\n{count:>10} {ending:?}"))?;
        }
        Ok(())
    }
}

/// Runs each entry point on `inputs` inputs.
pub fn refute(
    program: &Program,
    claims: &Claims,
    inputs: u64,
    tally: &mut Tally,
) -> Option<Refutation> {
    // Without this, every program would meet the same few inputs.
    let salt = program
        .numbers()
        .iter()
        .fold(0u64, |salt, &number| salt.wrapping_mul(31).wrapping_add(number as u64));
    for input in 0..inputs {
        for &entry in program.entry_points() {
            let run = run(program, claims, entry, salt ^ input << 40 ^ u64::from(entry.0) << 32);
            *tally.endings.entry(run.ending).or_default() += 1;
            if let Some((function, claim)) = run.refuted {
                let (claimed, entry) =
                    (claim.describe(program, function), &program.symbol(entry).name);
                return Some(Refutation {
                    kind: claim.kind(),
                    message: format!("{claimed}, in a run of @{entry}"),
                });
            }
        }
    }
    None
}
