//! Edits that write deduced attributes into the text.

use attrium::{Function, Module, Result, Snapshot};

use crate::location::TextEdit;

/// The definition at `offset`, if it has deduced attributes that could be written. This is cheap
/// enough to ask whenever the cursor moves.
pub fn annotatable_function(
    db: &Snapshot,
    module: Module,
    offset: usize,
) -> Result<Option<Function>> {
    let Some(function) = db.function_at(module, offset)? else { return Ok(None) };
    let is_writable = !db.is_as_written()
        && !db.trusts_odr()
        && db.is_definition(function)?
        && !db.is_broken(function)?;
    let has_news =
        is_writable && !db.deduce_attrs(function)?.beyond(&db.written_attrs(function)?).is_empty();
    Ok(has_news.then_some(function))
}

/// Writes the function's deduced attributes, spelled as the rest of its module is.
pub fn annotate_function(db: &Snapshot, function: Function) -> Result<Vec<TextEdit>> {
    let module = function.module();
    Ok(in_module(module, db.annotation_edits(function, db.llvm_generation(module)?)?))
}

/// Does the same for every definition that has no errors.
pub fn annotate_module(db: &Snapshot, module: Module) -> Result<Vec<TextEdit>> {
    Ok(in_module(module, db.module_annotation_edits(module, db.llvm_generation(module)?)?))
}

fn in_module(module: Module, edits: Vec<attrium::TextEdit>) -> Vec<TextEdit> {
    edits.into_iter().map(|edit| TextEdit::new(module, edit.range, edit.text)).collect()
}
