//! What an editor may collapse.

use std::ops::Range;

use attrium::syntax::ItemKind;
use attrium::{Module, Result, Snapshot};

use crate::symbols;

/// Each function, each labelled block, and each run of other items of one kind, ordered by their
/// starts. Some may lie within one line.
pub fn folds(db: &Snapshot, module: Module) -> Result<Vec<Range<usize>>> {
    let items = db.items(module, |_| true)?;
    let mut folds = Vec::new();
    for run in items.chunk_by(|a, b| a.kind == b.kind && a.kind != ItemKind::Definition) {
        let range = run[0].range.start..run[run.len() - 1].range.end;
        folds.push(range.clone());
        if run[0].kind == ItemKind::Definition {
            let blocks = symbols::blocks(db, module, range)?;
            folds.extend(blocks.into_iter().map(|block| block.location.range));
        }
    }
    Ok(folds)
}
