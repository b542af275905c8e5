//! The hover of a function, and of a call.

use attrium::syntax::{Role, Token};
use attrium::{
    AttributeKind as Kind, AttributeSet, Function, Instruction, Module, Position, Result, Snapshot,
};

use super::missing::{self, OF_FUNCTIONS};
use super::parts::list_attributes;
use crate::markup::{Markup, grouped, listed, shortened};
use crate::shape;

/// The parameters get this many lines. Each has a hover of its own.
const PARAMETER_LINES: usize = 3;
const LONGEST_NAME: usize = 160;

/// `token` is a mention of its name.
pub(super) fn describe(
    db: &Snapshot,
    function: Function,
    token: &Token,
    markup: &mut Markup,
) -> Result<()> {
    let keyword = if db.is_definition(function)? { "define" } else { "declare" };
    // The symbol itself is under the cursor.
    markup.code(format!(
        "{keyword} {}",
        shortened(&db.function_name(function)?.readable(), LONGEST_NAME)
    ));
    if let Some(definition) = db.linked_definition(function)? {
        let link = shape::name_location(db, definition)?;
        markup.linked_text("Its facts come from the definition in another module", Some(link));
    }

    let attributes = db.deduce_attrs(function)?;
    let names = shape::parameter_labels(db, function)?;
    let name = |index: usize| {
        names.get(index).cloned().unwrap_or_else(|| format!("parameter {}", index + 1))
    };
    list_attributes(markup, "function", attributes.function());
    list_attributes(markup, "result", attributes.result());
    list_parameters(attributes.parameters(), name, markup);
    if token.role == Role::Call
        && let Some(call) = call_at(db, function.module(), token)?
    {
        // The rest has just been said of the callee.
        let mut more = vec![
            (String::new(), db.attributes(Position::Call(call))?.beyond(attributes.function())),
            (
                " on the result".into(),
                db.attributes(Position::CallResult(call))?.beyond(attributes.result()),
            ),
        ];
        for (index, set) in arguments(db, call)?.into_iter().enumerate() {
            let known = attributes.parameters().get(index).copied().unwrap_or_default();
            more.push((format!(" on argument {}", index + 1), set.beyond(&known)));
        }
        let more =
            more.iter().filter(|(_, set)| !set.is_empty()).map(|(on, set)| format!("`{set}`{on}"));
        let more = Vec::from_iter(more);
        if !more.is_empty() {
            markup.item(0, &format!("at this call also: {}", listed(&more, PARAMETER_LINES)), None);
        }
    }

    if db.is_broken(function)? {
        markup.text("It has errors, so nothing is deduced from it.");
        return Ok(());
    }
    if attributes.is_as_written() {
        markup.text("These facts trust bodies that the linker may replace.");
    }
    let own = OF_FUNCTIONS.map(|kind| (Position::Function(function), kind));
    let captures = (0..attributes.parameters().len())
        .map(|index| (Position::Parameter(function, index), Kind::Captures));
    let subject = |position| match position {
        Position::Parameter(_, index) => Some(name(index)),
        _ => None,
    };
    missing::briefly(db, own.into_iter().chain(captures), subject, markup)
}

/// Those with equal attributes share a line.
fn list_parameters(sets: &[AttributeSet], name: impl Fn(usize) -> String, markup: &mut Markup) {
    // This is on nearly every parameter, and is not worth a line by itself.
    let is_notable = |(_, set): &(usize, &AttributeSet)| !set.without(Kind::NoUndef).is_empty();
    let groups =
        grouped(sets.iter().enumerate().filter(is_notable).map(|(index, set)| (set, name(index))));
    let shown = if groups.len() > PARAMETER_LINES { PARAMETER_LINES - 1 } else { groups.len() };
    for (set, names) in &groups[..shown] {
        list_attributes(markup, &listed(names, 4), set);
    }
    let rest = Vec::from_iter(groups[shown..].iter().flat_map(|(_, names)| names.clone()));
    if !rest.is_empty() {
        markup.item(0, &format!("{} have attributes too", listed(&rest, 4)), None);
    }
}

fn call_at(db: &Snapshot, module: Module, token: &Token) -> Result<Option<Instruction>> {
    let Some(caller) = db.function_at(module, token.range.start)? else { return Ok(None) };
    db.instruction_at(caller, token.range.start)
}

fn arguments(db: &Snapshot, call: Instruction) -> Result<Vec<AttributeSet>> {
    let count =
        shape::call_arguments(&shape::instruction_tokens(db, call)?).map_or(0, |it| it.len());
    (0..count).map(|index| db.attributes(Position::CallArgument(call, index))).collect()
}

/// `token` is the opcode, or an intrinsic that has no declaration.
pub(super) fn describe_call(
    db: &Snapshot,
    module: Module,
    token: &Token,
    markup: &mut Markup,
) -> Result<()> {
    let Some(call) = call_at(db, module, token)? else { return Ok(()) };
    list_attributes(markup, "this call", &db.attributes(Position::Call(call))?);
    list_attributes(markup, "result", &db.attributes(Position::CallResult(call))?);
    list_parameters(&arguments(db, call)?, |index| format!("argument {}", index + 1), markup);
    missing::briefly(db, OF_FUNCTIONS.map(|kind| (Position::Call(call), kind)), |_| None, markup)
}
