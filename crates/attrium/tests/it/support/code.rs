//! Operations, uses, control flow and callers, as text.

use attrium::{Block, Function, Operand, Result, Snapshot};

fn names(db: &Snapshot, blocks: impl IntoIterator<Item = Block>) -> Result<String> {
    let names = blocks.into_iter().map(|block| Ok(db.block_name(block)?.to_string()));
    Ok(names.collect::<Result<Vec<_>>>()?.join(" "))
}

/// Every block and operation. It also checks that uses and operands agree.
pub fn listing(db: &Snapshot, function: Function) -> Result<String> {
    let (mut text, mut value_operands) = (String::new(), 0);
    for block in db.blocks(function)? {
        let (Some(from), Some(to)) = (db.predecessors(block)?, db.successors(block)?) else {
            return Ok("broken".into());
        };
        let (from, to) = (names(db, from)?, names(db, to)?);
        let dominator = names(db, db.immediate_dominator(block)?)?;
        text += &format!("{}: from [{from}] to [{to}] under [{dominator}]\n", names(db, [block])?);
        for instruction in db.block_instructions(block)? {
            let found = db.operation(instruction)?.unwrap();
            let mut parts = vec![found.opcode.to_string()];
            parts.extend(found.operator);
            for operand in &found.operands {
                value_operands += usize::from(matches!(operand, Operand::Value(_)));
                parts.push(format!("<{}>", db.operand_text(operand)?));
            }
            parts.extend(Some(names(db, found.blocks)?).filter(|names| !names.is_empty()));
            if let Some(callee) = found.callee {
                parts.push(format!("calls {}", db.function_name(callee)?));
            }
            text += &format!("  {}\n", parts.join(" "));
        }
    }
    let mut uses = 0;
    for value in db.values(function)? {
        for found in db.uses(value)?.unwrap_or_default() {
            let operands = db.operation(found.user)?.unwrap().operands;
            assert_eq!(operands[found.operand], Operand::Value(value));
            uses += 1;
        }
    }
    assert_eq!(uses, value_operands);
    Ok(text)
}

pub fn callers(db: &Snapshot, function: Function) -> Result<String> {
    let mut found = Vec::new();
    for caller in db.callers(function)? {
        let module = db.module_name(caller.function.module())?;
        found.push(format!(
            "{module}{}*{}",
            db.function_name(caller.function)?,
            caller.calls.len()
        ));
    }
    Ok(found.join(" "))
}
