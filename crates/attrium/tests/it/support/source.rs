//! The source view of a function, as text.

use attrium::{Function, Result, Snapshot};

/// Every answer of the source view about one function.
pub fn listing(db: &Snapshot, function: Function) -> Result<String> {
    let mut text =
        format!("{:?} {:?}\n", db.source_function(function)?, db.source_signature(function)?);
    for read in db.variable_reads(function)? {
        text += &format!("{} {} {:?}\n", read.location, read.name, read.range);
    }
    for instruction in db.instructions(function)? {
        let Some(location) = db.source_location(instruction)? else { continue };
        text += &format!("{location} {:?}\n", db.source_frames(instruction)?);
        for variable in db.variables_in_scope(instruction)? {
            text +=
                &format!("{variable:?} {:?}\n", db.variable_range(instruction, &variable.name)?);
        }
    }
    Ok(text)
}
