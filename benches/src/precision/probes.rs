//! Finds out what LLVM's passes replace a value with. They report nothing, so each value is passed to a function that
//! they cannot remove, and that call's argument is read afterwards.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, Result};
use attrium::{Opcode, Value};

use super::loaded::Loaded;
use super::rows::Place;
use crate::tools::opt;

const CALL: &str = "call void (i32, ...) @attrium.probe(i32 ";

pub struct Probe {
    /// The value, in the block that defines it.
    pub place: Place,
    /// The type and operand that it was given.
    before: String,
    /// Those that it has after the passes, unless they deleted the code around it.
    pub after: Option<String>,
}

impl Probe {
    pub fn is_replaced(&self) -> bool {
        self.after.as_ref().is_some_and(|after| *after != self.before)
    }
}

/// Probes each integer and pointer that `is_wanted`, with a function that has `attributes`. Every value in the module
/// must have a name, since numbers shift when an instruction goes.
pub fn run(
    module: &Loaded,
    is_wanted: impl Fn(Value, Opcode) -> Result<bool>,
    attributes: &str,
    passes: &str,
) -> Result<Vec<Probe>> {
    let (db, mut probes, mut calls) = (&module.db, Vec::new(), BTreeMap::<usize, String>::new());
    for &function in &module.functions {
        for block in db.blocks(function)? {
            let mut waiting = String::new();
            for instruction in db.block_instructions(block)? {
                let opcode = module.opcode(instruction)?;
                if can_follow_a_call(opcode) && !waiting.is_empty() {
                    calls.insert(
                        db.instruction_range(instruction)?.start,
                        std::mem::take(&mut waiting),
                    );
                }
                if let Some(value) = db.instruction_result(instruction)?
                    && let Some(ty) = module.scalar_type(instruction)?
                    // Only its `ret` may follow such a call.
                    && !module.text_of(instruction)?.contains(" = musttail ")
                    && is_wanted(value, opcode)?
                {
                    let before = format!("{ty} {}", db.value_name(value)?);
                    write!(waiting, "{CALL}{}, {before})\n  ", probes.len())?;
                    probes.push(Probe { place: Place::of(db, value, block)?, before, after: None });
                }
            }
        }
    }
    let (mut text, mut done) = (String::new(), 0);
    for (&offset, calls) in &calls {
        text.extend([&module.text[done..offset], calls]);
        done = offset;
    }
    writeln!(text, "{}\ndeclare void @attrium.probe(i32, ...) {attributes}", &module.text[done..])?;

    for line in opt(&text, &[passes])?.lines() {
        let Some((_, arguments)) = line.split_once(CALL) else { continue };
        let split = arguments.rsplit_once(')').and_then(|(inside, _)| inside.split_once(", "));
        let (number, after) = split.with_context(|| format!("cannot read {line}"))?;
        probes[number.parse::<usize>()?].after = Some(after.into());
    }
    Ok(probes)
}

fn can_follow_a_call(opcode: Opcode) -> bool {
    use Opcode::{CatchPad, CatchSwitch, CleanupPad, LandingPad, Phi};
    !matches!(opcode, Phi | LandingPad | CatchPad | CleanupPad | CatchSwitch)
}

/// A tool that deletes code leaves its probes undecided, which counts in Attrium's favour.
pub fn note_on_deleted<'a>(ours: impl Iterator<Item = &'a Probe>) -> Option<String> {
    let count = ours.filter(|probe| probe.after.is_none()).count();
    (count > 0).then(|| format!("{count} of Attrium's are in code that LLVM deletes"))
}
