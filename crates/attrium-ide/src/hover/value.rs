//! The hover of a parameter or of an instruction's result, at its definition or at a use.

use attrium::source::VariableRole;
use attrium::syntax::{ItemKind, Role, Token, TokenKind};
use attrium::{
    AttributeKind as Kind, Instruction, Leader, Module, Operand, Point, Position, Result, Snapshot,
    Value,
};

use super::missing::{self, OF_POINTERS};
use super::parts::{list_attributes, quote};
use crate::location::Location;
use crate::markup::{Markup, grouped, listed};
use crate::shape;

const MOST_REASONS: usize = 3;
const MOST_VARIABLES: usize = 3;

pub(super) fn describe(
    db: &Snapshot,
    module: Module,
    token: &Token,
    markup: &mut Markup,
) -> Result<()> {
    let Some(function) = db.function_at(module, token.range.start)? else { return Ok(()) };
    let Some(value) = db.value(function, token.text)? else { return Ok(()) };
    if let Some(definition) = definition(db, value)? {
        markup.code(quote(db, definition)?);
    }
    name_variables(db, value, markup)?;
    if db.is_broken(function)? {
        markup.text("Its function has errors, so nothing is deduced.");
        return Ok(());
    }

    let user =
        db.instruction_at(function, token.range.start)?.filter(|_| token.role != Role::Definition);
    let tokens = user.map_or(Ok(Vec::new()), |user| shape::instruction_tokens(db, user))?;
    let arguments = shape::call_arguments(&tokens).unwrap_or_default();
    let argument =
        user.zip(arguments.iter().position(|each| each.range.contains(&token.range.start)));
    let position = Position::Value(value);
    let own = db.attributes(position)?;
    list_attributes(markup, "attributes", &own);
    if let Some((call, index)) = argument {
        let here = db.attributes(Position::CallArgument(call, index))?;
        list_attributes(markup, "in this call also", &here.beyond(&own));
    }
    let point =
        user.map_or(Ok(Point::Definition), |user| point_of_use(db, user, &tokens, token))?;
    // The attribute has said all that there is to say of a pointer's range.
    if !own.holds(Kind::NonNull) {
        describe_range(db, value, point, markup)?;
    }
    describe_equivalence(db, value, markup)?;

    match argument {
        Some((call, index)) => {
            missing::in_full(db, Position::CallArgument(call, index), &OF_POINTERS, markup)
        }
        None if value.parameter_index().is_some() => {
            missing::in_full(db, position, &OF_POINTERS, markup)
        }
        // Of the other pointers in a body, nobody asks whether they escape.
        None if is_stack_slot(db, value)? => {
            missing::in_full(db, position, &[Kind::Captures], markup)
        }
        None => Ok(()),
    }
}

fn name_variables(db: &Snapshot, value: Value, markup: &mut Markup) -> Result<()> {
    let mut variables = db.value_variables(value)?;
    variables.dedup_by(|a, b| (&a.0.name, a.1) == (&b.0.name, b.1));
    let named = |(it, role): (attrium::source::Variable, _)| {
        (role, format!("`{}: {}`", it.name, it.ty.spelling))
    };
    let phrase = |(role, names): (_, Vec<String>)| {
        let relation = match role {
            VariableRole::Address => "the address of",
            VariableRole::Read => "read from",
            _ if value.parameter_index().is_some() => "passed as",
            _ => "assigned to",
        };
        format!("{relation} {}", listed(&names, MOST_VARIABLES))
    };
    let phrases = Vec::from_iter(grouped(variables.into_iter().map(named)).into_iter().map(phrase));
    if !phrases.is_empty() {
        markup.text(&format!("In the source: {}", phrases.join("; ")));
    }
    Ok(())
}

fn is_stack_slot(db: &Snapshot, value: Value) -> Result<bool> {
    let Some(instruction) = value.instruction() else { return Ok(false) };
    Ok(shape::instruction_tokens(db, instruction)?.iter().any(|token| token.text == "alloca"))
}

fn definition(db: &Snapshot, value: Value) -> Result<Option<Location>> {
    if let Some(instruction) = value.instruction() {
        return shape::instruction_location(db, instruction).map(Some);
    }
    let parameter = shape::parameter(db, value)?;
    Ok(parameter.map(|it| Location { module: value.function().module(), range: it.range }))
}

/// A phi uses each input on the edge that it comes by.
fn point_of_use(db: &Snapshot, user: Instruction, tokens: &[Token], used: &Token) -> Result<Point> {
    if !tokens.iter().any(|token| token.text == "phi") {
        return Ok(Point::Instruction(user));
    }
    let label =
        tokens.iter().find(|it| it.range.start > used.range.start && it.kind == TokenKind::Block);
    let Some(label) = label else { return Ok(Point::Definition) };
    Ok(match (db.block(user.function(), label.text)?, db.instruction_block(user)?) {
        (Some(from), Some(to)) => Point::Edge(from, to),
        _ => Point::Definition,
    })
}

fn describe_range(db: &Snapshot, value: Value, point: Point, markup: &mut Markup) -> Result<()> {
    let constraint = db.constraint(value, point)?;
    if constraint.is_unknown() {
        return Ok(());
    }
    let heading = match point {
        Point::Definition => "range",
        Point::Edge(..) => "range on this edge",
        _ => "range here",
    };
    markup.item(0, &format!("{heading}: `{constraint}`"), None);
    for reason in db.explain_constraint(value, point)?.iter().take(MOST_REASONS) {
        markup.item(reason.depth + 1, &reason.message, link(db, reason.instruction)?);
    }
    Ok(())
}

fn describe_equivalence(db: &Snapshot, value: Value, markup: &mut Markup) -> Result<()> {
    let Some(found) = db.equivalence(value)? else { return Ok(()) };
    let leader = db.leader_text(&found.leader)?;
    let unless = if found.leader_may_be_poison { ", unless that is poison" } else { "" };
    let leader_place = match found.leader {
        Leader::Existing(Operand::Value(leader)) => definition(db, leader)?,
        _ => None,
    };
    let readable = match &demangled_names(db, value.function().module(), &leader)?[..] {
        [] => String::new(),
        names => format!(" (`{}`)", names.join("`, `")),
    };
    markup.item(0, &format!("equals `{leader}`{readable}{unless}"), leader_place);
    markup.item(1, &found.reason.to_string(), link(db, found.write.or(found.condition))?);
    if found.write.is_some() && found.condition.is_some() {
        markup.item(1, "it rests on a dominating condition", link(db, found.condition)?);
    }
    Ok(())
}

/// Those of the globals and functions that `code` mentions, in its order.
fn demangled_names(db: &Snapshot, module: Module, code: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    if !code.contains('@') {
        return Ok(names);
    }
    let is_symbol =
        |kind| matches!(kind, ItemKind::Global | ItemKind::Definition | ItemKind::Declaration);
    let items = db.items(module, is_symbol)?;
    for rest in code.split('@').skip(1) {
        let symbol = rest.trim_start_matches('"').split(['"', ' ', ',', ')', '>']).next();
        let mut all = items.iter().filter_map(|item| Some(&item.name.as_ref()?.0));
        let demangled =
            all.find(|name| Some(name.as_str()) == symbol).and_then(|it| it.demangled());
        names.extend(demangled.filter(|name| !names.contains(name)));
    }
    Ok(names)
}

fn link(db: &Snapshot, instruction: Option<Instruction>) -> Result<Option<Location>> {
    instruction.map(|instruction| shape::instruction_location(db, instruction)).transpose()
}
