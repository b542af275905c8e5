//! The answers to a recording's questions, as lines that make sense on their own.

use super::format::Question;
use crate::{ColumnUnit, Diagnostic, Function, LineColumn, Module, Result, Severity, Snapshot};

pub(super) fn answer(
    db: &Snapshot,
    module: Module,
    question: Question,
    function: Option<Function>,
) -> Result<Vec<String>> {
    let lines = match question {
        Question::Diagnostics => {
            let found =
                function.map_or_else(|| db.diagnostics(module), |f| db.function_diagnostics(f))?;
            return found.iter().map(|found| diagnostic(db, module, found)).collect();
        }
        Question::Attrs => attrs,
        Question::Ranges => ranges,
        Question::Equivalences => equivalences,
    };
    match function {
        Some(function) => lines(db, function),
        None => Ok(db.map_functions(&db.functions(module)?, lines)?.concat()),
    }
}

fn diagnostic(db: &Snapshot, module: Module, diagnostic: &Diagnostic) -> Result<String> {
    let LineColumn { line, column } =
        db.line_column(module, diagnostic.range.start, ColumnUnit::Char)?;
    let severity = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    };
    Ok(format!("{}:{}: {severity}: {}", line + 1, column + 1, diagnostic.message))
}

/// Parameters go by number, so that renaming one changes no line.
fn attrs(db: &Snapshot, function: Function) -> Result<Vec<String>> {
    let (name, attrs) = (db.function_name(function)?, db.deduce_attrs(function)?);
    let parameters = attrs.parameters().iter().enumerate();
    let positions = [(String::new(), attrs.function()), (" result".into(), attrs.result())]
        .into_iter()
        .chain(parameters.map(|(index, set)| (format!(" parameter {index}"), set)));
    let known = positions.filter(|(_, set)| !set.is_empty());
    Ok(known.map(|(position, set)| format!("{name}{position}: {set}")).collect())
}

fn ranges(db: &Snapshot, function: Function) -> Result<Vec<String>> {
    let name = db.function_name(function)?;
    let line = |row: crate::ValueRange| {
        let (value, block) = (db.value_name(row.value)?, db.block_name(row.block)?);
        Ok(format!("{name} {value} in {block}: {}", row.constraint))
    };
    db.value_ranges(function)?.into_iter().map(line).collect()
}

fn equivalences(db: &Snapshot, function: Function) -> Result<Vec<String>> {
    let name = db.function_name(function)?;
    let line = |row: crate::Equivalence| {
        Ok(format!("{name} {} = {}", db.value_name(row.value)?, db.leader_text(&row.leader)?))
    };
    db.equivalences(function)?.into_iter().map(line).collect()
}
