//! Small edits for the place at the cursor.

use attrium::syntax::{Role, Token, TokenKind};
use attrium::{AttributeKind, Function, LlvmGeneration, Module, Position, Result, Snapshot};

use crate::hover::missing::{OF_FUNCTIONS, OF_POINTERS, brief_explanations};
use crate::location::TextEdit;
use crate::shape;

/// An edit that the user may want.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// What it does, in one line.
    pub title: String,
    /// The edit.
    pub edit: TextEdit,
}

/// The fixes at `offset`: a declaration for an intrinsic or another function that the line calls and the module
/// lacks, and the attributes on a declaration that would settle what the hover there lists as not deduced.
/// Only the user knows if those are true.
pub fn fixes(db: &Snapshot, module: Module, offset: usize) -> Result<Vec<Fix>> {
    let Some(function) = db.function_at(module, offset)? else { return Ok(Vec::new()) };
    let line = shape::tokens_near(db, function, shape::line_around(db, module, offset)?)?;
    let mut fixes = Vec::from_iter(declaration(db, function, &line)?);
    if db.is_definition(function)? && !db.is_broken(function)? {
        for explanation in brief_explanations(db, questions_at(db, function, offset)?)? {
            let Some((position, attribute)) = explanation.suggested_attribute else { continue };
            let fix = promise(db, position, &attribute)?;
            fixes.extend(fix.filter(|fix| !fixes.contains(fix)));
        }
    }
    Ok(fixes)
}

/// The types come from the call, since an overloaded intrinsic has no others.
fn declaration(db: &Snapshot, caller: Function, line: &[Token]) -> Result<Option<Fix>> {
    let module = caller.module();
    let Some(opcode) = line.iter().position(|it| matches!(it.text, "call" | "invoke")) else {
        return Ok(None);
    };
    let is_callee = |pair: &[Token]| pair[0].text.starts_with('@') && pair[1].text == "(";
    let Some(callee) = line[opcode..].windows(2).position(is_callee).map(|it| opcode + it) else {
        return Ok(None);
    };
    let name = &line[callee];
    let (Some(start), Some((arguments, _)), true) = (
        shape::result_type_start(&line[opcode..callee]),
        shape::list(&line[callee + 1..]),
        is_missing(db, module, name)?,
    ) else {
        return Ok(None);
    };
    let tokens_from = |start| &line[line.partition_point(|it| it.range.start < start)..];
    let type_at = |start| {
        db.text_in(
            module,
            start..tokens_from(start)[shape::type_length(tokens_from(start)) - 1].range.end,
        )
    };
    let after_result = &tokens_from(start)[shape::type_length(tokens_from(start))..];
    let parameters = shape::list(after_result).map_or(arguments, |(written, _)| written);
    let parameters =
        parameters.iter().map(|it| type_at(it.range.start)).collect::<Result<Vec<_>>>()?;

    let end = shape::line_around(db, module, db.function_range(caller)?.end)?.end;
    let first_line = shape::line_around(db, module, 0)?;
    let is_crlf = db.text_in(module, first_line.end..first_line.end + 1).is_ok_and(|it| it == "\r");
    let gap = if is_crlf { "\r\n\r\n" } else { "\n\n" };
    let text = format!("{gap}declare {} {}({})", type_at(start)?, name.text, parameters.join(", "));
    Ok(Some(Fix {
        title: format!("Declare {}", name.text),
        edit: TextEdit::new(module, end..end, text),
    }))
}

/// Linking finds a name in other modules, but each needs its own declaration.
fn is_missing(db: &Snapshot, module: Module, name: &Token) -> Result<bool> {
    Ok(db.function(module, name.text)?.is_none()
        && !crate::definitions(db, module, name.range.start)?.iter().any(|it| it.module == module))
}

fn questions_at(
    db: &Snapshot,
    function: Function,
    offset: usize,
) -> Result<Vec<(Position, AttributeKind)>> {
    let Some(token) = db.token_at(function.module(), offset)? else { return Ok(Vec::new()) };
    let ask =
        |position, kinds: &[AttributeKind]| kinds.iter().map(|&kind| (position, kind)).collect();
    let Some(call) = db.instruction_at(function, token.range.start)? else {
        return Ok(
            match (token.kind, db.value(function, token.text)?.and_then(|it| it.parameter_index()))
            {
                (TokenKind::Function, _) => ask(Position::Function(function), &OF_FUNCTIONS),
                (TokenKind::Parameter, Some(index)) => {
                    ask(Position::Parameter(function, index), &OF_POINTERS)
                }
                _ => Vec::new(),
            },
        );
    };
    let arguments =
        shape::call_arguments(&shape::instruction_tokens(db, call)?).unwrap_or_default();
    Ok(match arguments.iter().position(|it| it.range.contains(&token.range.start)) {
        Some(index) => ask(Position::CallArgument(call, index), &OF_POINTERS),
        None if token.role == Role::Call => ask(Position::Call(call), &OF_FUNCTIONS),
        None => Vec::new(),
    })
}

/// `None` if the attribute would clash with a written one, or if the module's LLVM has no spelling for it.
fn promise(db: &Snapshot, position: Position, attribute: &str) -> Result<Option<Fix>> {
    let (function, module) = (position.function(), position.function().module());
    let Some(header) = shape::header(db, function)? else { return Ok(None) };
    let (written, generation) = (db.written_attrs(function)?, db.llvm_generation(module)?);
    let (written, offset, place) = match position {
        Position::Parameter(_, index) => {
            let Some((set, entry)) =
                written.parameters().get(index).zip(header.parameters.get(index))
            else {
                return Ok(None);
            };
            let tokens = shape::tokens_near(db, function, entry.range.clone())?;
            (
                set,
                tokens[shape::type_length(&tokens) - 1].range.end,
                format!("parameter {} of ", index + 1),
            )
        }
        Position::Function(_) => {
            let rest = shape::tokens_near(
                db,
                function,
                header.parameters_end..db.function_range(function)?.end,
            )?;
            // These come before the attributes.
            let mut count = rest.iter().take_while(|it| it.text.ends_with("unnamed_addr")).count();
            count += if rest.get(count).is_some_and(|it| it.text == "addrspace") { 4 } else { 0 };
            let last = rest.iter().take(count).next_back();
            (
                written.function(),
                last.map_or(header.parameters_end, |it| it.range.end),
                String::new(),
            )
        }
        _ => return Ok(None),
    };
    use AttributeKind::{Captures, Memory, ReadOnly, WriteOnly};
    let has = |kind| written.get(kind).is_some();
    let attribute = match attribute.split('(').next() {
        Some("memory") if has(Memory) || generation < LlvmGeneration::Llvm16 => return Ok(None),
        Some("captures") if has(Captures) => return Ok(None),
        Some("readonly" | "writeonly" | "readnone") if has(ReadOnly) || has(WriteOnly) => {
            return Ok(None);
        }
        Some("captures") if generation < LlvmGeneration::Llvm21 => "nocapture",
        _ => attribute,
    };
    let name = db.function_name(function)?.readable();
    let title = format!("Write `{attribute}` on {place}{name}, if that is true of it");
    Ok(Some(Fix { title, edit: TextEdit::new(module, offset..offset, format!(" {attribute}")) }))
}
