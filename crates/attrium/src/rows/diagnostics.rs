//! The rows of `check`.

use std::sync::Arc;

use serde::Serialize;

use crate::{Diagnostic, Module, Result, Severity, Snapshot};

/// A line of `check --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DiagnosticRow {
    column: usize,
    file: Arc<str>,
    line: usize,
    message: String,
    severity: &'static str,
}

/// Some of the module's [diagnostics](Snapshot::diagnostics), or the caller's own about it.
pub fn diagnostics(
    db: &Snapshot,
    module: Module,
    diagnostics: &[Diagnostic],
) -> Result<Vec<DiagnosticRow>> {
    let file = Arc::from(db.module_name(module)?);
    // Counting on from the previous one reads a long line once.
    let (mut previous, mut column) = (0, 1);
    let row = |diagnostic: &Diagnostic| {
        let offset = diagnostic.range.start;
        let document = db.document_with(module, &(offset..offset))?;
        let line = document.line_of(offset);
        let line_start = document.line_start(line).unwrap_or(offset);
        if !(line_start..=offset).contains(&previous) {
            (previous, column) = (line_start, 1);
        }
        column += document.width(previous..offset, |_| 1);
        previous = offset;
        Ok(DiagnosticRow {
            column,
            file: Arc::clone(&file),
            line: line + 1,
            message: diagnostic.message.clone(),
            severity: match diagnostic.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
            },
        })
    };
    diagnostics.iter().map(row).collect()
}
