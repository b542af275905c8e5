//! The callee's parameters, while the arguments of a call are being typed.

use std::ops::Range;

use attrium::syntax::{Role, TokenKind};
use attrium::{Module, Result, Snapshot};

use crate::shape;

/// What a call must pass.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SignatureHelp {
    /// The callee's result type, name and parameters, as they are written.
    pub label: String,
    /// Its demangled name and what is known of it, as plain text.
    pub facts: String,
    /// Where each parameter is in `label`, and its source name and attributes as plain text. `...` is one.
    pub parameters: Vec<(Range<usize>, String)>,
    /// The one at the cursor. It is past the last if the call has too many arguments.
    pub active: usize,
}

/// `None` unless `offset` is among the arguments of a direct call. The call need not be finished.
pub fn signature_help(
    db: &Snapshot,
    module: Module,
    offset: usize,
) -> Result<Option<SignatureHelp>> {
    let Some(caller) = db.function_at(module, offset)? else { return Ok(None) };
    let tokens =
        shape::tokens_near(db, caller, shape::line_around(db, module, offset)?.start..offset)?;
    // Each bracket that is still open, with the commas directly inside it.
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate().filter(|(_, it)| it.range.start < offset) {
        match token.text {
            "(" | "[" | "{" | "<" => open.push((index, 0)),
            ")" | "]" | "}" | ">" => _ = open.pop(),
            "," => open.last_mut().into_iter().for_each(|(_, commas)| *commas += 1),
            _ => {}
        }
    }
    let call = open.iter().find_map(|&(bracket, commas)| {
        let name = &tokens[bracket.checked_sub(1)?];
        (name.kind == TokenKind::Function
            && matches!(name.role, Role::Call | Role::Use)
            && tokens[bracket].text == "(")
            .then_some((name.text, commas))
    });
    let Some((name, commas)) = call else { return Ok(None) };
    let Some(callee) = db.function(module, name)? else { return Ok(None) };
    let Some(header) = shape::header(db, callee)? else { return Ok(None) };

    let (start, known) = (header.result_type_start, db.deduce_attrs(callee)?);
    let label = db.text_in(module, start..header.parameters_end)?;
    let source = db.source_signature(db.linked_definition(callee)?.unwrap_or(callee))?;
    let lines = |parts: [Option<String>; 2]| {
        Vec::from_iter(parts.into_iter().flatten().filter(|it| !it.is_empty())).join("\n")
    };
    let parameter = |(index, entry): (usize, &shape::Entry)| {
        let declared = source.as_ref().and_then(|it| it.parameter_at(index));
        let declared =
            declared.and_then(|it| Some(format!("{}: {}", it.name.as_ref()?, it.ty.spelling)));
        let facts = lines([declared, known.parameters().get(index).map(ToString::to_string)]);
        (entry.range.start - start..entry.range.end - start, facts)
    };
    let parameters = Vec::from_iter(header.parameters.iter().enumerate().map(parameter));
    let is_variadic = parameters.last().is_some_and(|(range, _)| &label[range.clone()] == "...");
    let active = if is_variadic { commas.min(parameters.len() - 1) } else { commas };
    let facts = lines([db.function_name(callee)?.demangled(), Some(known.function().to_string())]);
    Ok(Some(SignatureHelp { label, facts, parameters, active }))
}
