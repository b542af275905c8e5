//! The answers to a recording's questions, as lines that make sense on their own.

use super::code;
use super::format::Question;
use crate::{
    ColumnUnit, Diagnostic, Function, FunctionSearch, LineColumn, Module, Position, Result,
    Revision, Severity, Snapshot,
};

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
        Question::Code => code::operations,
        Question::Uses => code::uses,
        Question::Callers => code::callers,
        Question::Aliases => code::aliases,
        Question::Accesses => code::accesses,
        Question::Assumptions => assumptions,
        Question::Changed => return changed(db, module, function, &mut Revision::default()),
    };
    match function {
        Some(function) => lines(db, function),
        None => Ok(db.map_functions(&db.functions(module)?, lines)?.concat()),
    }
}

/// Moves `since` up to now.
pub(super) fn changed(
    db: &Snapshot,
    module: Module,
    function: Option<Function>,
    since: &mut Revision,
) -> Result<Vec<String>> {
    let found = db.changed_functions(*since)?;
    *since = found.revision;
    let is_wanted = |it: &Function| it.module() == module && function.is_none_or(|one| one == *it);
    found
        .functions
        .into_iter()
        .filter(is_wanted)
        .map(|it| Ok(db.function_name(it)?.to_string()))
        .collect()
}

pub(super) fn found(db: &Snapshot, name: &str) -> Result<Vec<String>> {
    let (label, functions) = match db.find_functions(name)? {
        FunctionSearch::Found(functions) => ("found", functions),
        FunctionSearch::Ambiguous(functions) => ("ambiguous", functions),
        FunctionSearch::Missing(functions) => ("near", functions),
    };
    let line = |it: Function| {
        Ok(format!("{label} {} in {}", db.function_name(it)?, db.module_name(it.module())?))
    };
    functions.into_iter().map(line).collect()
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

fn assumptions(db: &Snapshot, function: Function) -> Result<Vec<String>> {
    let (name, count) =
        (db.function_name(function)?, db.deduce_attrs(function)?.parameters().len());
    let parameters =
        (0..count).map(|it| (format!(" parameter {it}"), Position::Parameter(function, it)));
    let whole = [
        (String::new(), Position::Function(function)),
        (" result".into(), Position::Result(function)),
    ];
    let mut lines = Vec::new();
    for (label, position) in whole.into_iter().chain(parameters) {
        for attribute in db.attributes(position)?.iter() {
            for assumed in db.assumptions_needed(position, attribute.kind())? {
                lines.push(format!(
                    "{name}{label}: {attribute} needs {}",
                    db.function_name(assumed)?
                ));
            }
        }
    }
    Ok(lines)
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
