//! The hover of a function, and of a call.

use attrium::syntax::{Role, Token};
use attrium::{AttributeKind as Kind, Function, Module, Position, Result, Snapshot};

use super::missing;
use super::parts::list_attributes;
use crate::{Markup, shape};

/// What one hopes for of a function or a call.
const PROMISES: [Kind; 6] =
    [Kind::ReadOnly, Kind::NoFree, Kind::NoSync, Kind::NoUnwind, Kind::WillReturn, Kind::NoRecurse];

pub(super) fn describe(db: &Snapshot, function: Function, markup: &mut Markup) -> Result<()> {
    let name = db.function_name(function)?;
    let keyword = if db.is_definition(function)? { "define" } else { "declare" };
    markup.code(format!("{keyword} {name}"));
    if let Some(demangled) = name.demangled() {
        markup.text(&format!("`{demangled}`"));
    }
    if let Some(definition) = db.linked_definition(function)? {
        let link = shape::name_location(db, definition)?;
        markup.linked_text("Its facts come from the definition in another module", Some(link));
    }

    let attributes = db.deduce_attrs(function)?;
    let parameters = shape::parameters(db, function)?;
    let parameter_name = |index: usize| match parameters.get(index).and_then(|it| it.name.as_ref())
    {
        Some((name, _)) => format!("`{name}`"),
        None => format!("parameter {}", index + 1),
    };
    list_attributes(markup, "function", attributes.function());
    list_attributes(markup, "result", attributes.result());
    for (index, set) in attributes.parameters().iter().enumerate() {
        list_attributes(markup, &parameter_name(index), set);
    }

    if db.is_broken(function)? {
        markup.text("It has errors, so nothing is deduced from it.");
        return Ok(());
    }
    if attributes.is_as_written() {
        markup.text("These facts trust bodies that the linker may replace.");
    }
    let own = PROMISES.map(|kind| (Position::Function(function), kind));
    let captures = (0..attributes.parameters().len())
        .map(|index| (Position::Parameter(function, index), Kind::Captures));
    let subject = |position| match position {
        Position::Parameter(_, index) => Some(parameter_name(index)),
        _ => None,
    };
    missing::briefly(db, own.into_iter().chain(captures), subject, markup)
}

/// `token` is the opcode or the callee.
pub(super) fn describe_call(
    db: &Snapshot,
    module: Module,
    token: &Token,
    markup: &mut Markup,
) -> Result<()> {
    let Some(caller) = db.function_at(module, token.range.start)? else { return Ok(()) };
    let Some(call) = db.instruction_at(caller, token.range.start)? else { return Ok(()) };
    let arguments =
        shape::call_arguments(&shape::instruction_tokens(db, call)?).unwrap_or_default();
    let mut facts = Markup::default();
    list_attributes(&mut facts, "call", &db.attributes(Position::Call(call))?);
    list_attributes(&mut facts, "result", &db.attributes(Position::CallResult(call))?);
    for index in 0..arguments.len() {
        let set = db.attributes(Position::CallArgument(call, index))?;
        list_attributes(&mut facts, &format!("argument {}", index + 1), &set);
    }
    if !facts.paragraphs.is_empty() {
        markup.text("At this call:");
        markup.paragraphs.append(&mut facts.paragraphs);
    }
    // The hover of a callee has said already what it lacks.
    if token.role == Role::Call {
        return Ok(());
    }
    missing::briefly(db, PROMISES.map(|kind| (Position::Call(call), kind)), |_| None, markup)
}
