//! The answers about code and memory, as lines. An instruction goes by its block and its number there, from one.

use rustc_hash::FxHashMap;

use crate::{Block, Function, Instruction, MemoryAnswer, Opcode, Region, Result, Snapshot};

/// Each instruction with its label, such as `%entry:2`, in the order of the text.
fn labelled(db: &Snapshot, function: Function) -> Result<Vec<(Instruction, String)>> {
    let mut all = Vec::new();
    for block in db.blocks(function)? {
        let (name, code) = (db.block_name(block)?, db.block_instructions(block)?);
        all.extend(code.into_iter().zip(1..).map(|(it, number)| (it, format!("{name}:{number}"))));
    }
    Ok(all)
}

fn having(
    db: &Snapshot,
    function: Function,
    opcodes: &[Opcode],
) -> Result<Vec<(Instruction, String)>> {
    let mut found = Vec::new();
    for (instruction, label) in labelled(db, function)? {
        if db.operation(instruction)?.is_some_and(|it| opcodes.contains(&it.opcode)) {
            found.push((instruction, label));
        }
    }
    Ok(found)
}

fn block_names(db: &Snapshot, blocks: impl IntoIterator<Item = Block>) -> Result<String> {
    let names = blocks.into_iter().map(|block| Ok(db.block_name(block)?.to_string()));
    Ok(format!("[{}]", names.collect::<Result<Vec<_>>>()?.join(" ")))
}

pub(super) fn operations(db: &Snapshot, function: Function) -> Result<Vec<String>> {
    let (name, mut lines) = (db.function_name(function)?, Vec::new());
    for block in db.blocks(function)? {
        let Some((from, to)) = db.predecessors(block)?.zip(db.successors(block)?) else { continue };
        let (from, to) = (block_names(db, from)?, block_names(db, to)?);
        let above = block_names(db, db.immediate_dominator(block)?)?;
        lines.push(format!("{name} {}: from {from} to {to} under {above}", db.block_name(block)?));
    }
    for (instruction, label) in labelled(db, function)? {
        let Some(found) = db.operation(instruction)? else { continue };
        let mut words = vec![format!("{name} {label}: {}", found.opcode)];
        words.extend(found.operator);
        for operand in &found.operands {
            words.push(db.operand_text(operand)?);
        }
        if !found.blocks.is_empty() {
            words.push(block_names(db, found.blocks)?);
        }
        if let Some(callee) = found.callee {
            words.push(format!("calls {}", db.function_name(callee)?));
        }
        lines.push(words.join(" "));
    }
    Ok(lines)
}

pub(super) fn uses(db: &Snapshot, function: Function) -> Result<Vec<String>> {
    let (name, mut lines) = (db.function_name(function)?, Vec::new());
    let labels = FxHashMap::from_iter(labelled(db, function)?);
    for value in db.values(function)? {
        for found in db.uses(value)?.into_iter().flatten() {
            let (value, user) = (db.value_name(value)?, &labels[&found.user]);
            lines.push(format!("{name} {value}: operand {} of {user}", found.operand));
        }
    }
    Ok(lines)
}

pub(super) fn callers(db: &Snapshot, function: Function) -> Result<Vec<String>> {
    let (name, mut lines) = (db.function_name(function)?, Vec::new());
    for caller in db.callers(function)? {
        let mut line = format!("{name}: called by {}", db.function_name(caller.function)?);
        if caller.function.module() != function.module() {
            line.extend([" in ", db.module_name(caller.function.module())?]);
        }
        let labels = FxHashMap::from_iter(labelled(db, caller.function)?);
        line.extend(caller.calls.iter().flat_map(|call| [" ", &labels[call]]));
        lines.push(line);
    }
    Ok(lines)
}

const ACCESSES: &[Opcode] = &[Opcode::Load, Opcode::Store, Opcode::CmpXchg, Opcode::AtomicRmw];

fn verdict(answer: MemoryAnswer, verb: &str) -> String {
    format!("{} {verb}: {answer}", if answer.is_possible() { "may" } else { "cannot" })
}

pub(super) fn aliases(db: &Snapshot, function: Function) -> Result<Vec<String>> {
    let (name, all) = (db.function_name(function)?, having(db, function, ACCESSES)?);
    let mut lines = Vec::new();
    for (index, (first, label)) in all.iter().enumerate() {
        for (second, other) in &all[index + 1..] {
            let answer = db.may_alias(Region::AccessedBy(*first), Region::AccessedBy(*second))?;
            lines.extend(
                answer.map(|it| format!("{name} {label} {other}: {}", verdict(it, "alias"))),
            );
        }
    }
    Ok(lines)
}

pub(super) fn accesses(db: &Snapshot, function: Function) -> Result<Vec<String>> {
    let (name, all) = (db.function_name(function)?, having(db, function, ACCESSES)?);
    let mut lines = Vec::new();
    for (call, label) in having(db, function, &[Opcode::Call, Opcode::Invoke, Opcode::CallBr])? {
        for (access, other) in &all {
            let Some(found) = db.may_access(call, Region::AccessedBy(*access))? else { continue };
            let verdicts = [verdict(found.read, "read"), verdict(found.write, "write")];
            lines.extend(verdicts.map(|verdict| format!("{name} {label} {other}: {verdict}")));
        }
    }
    Ok(lines)
}
