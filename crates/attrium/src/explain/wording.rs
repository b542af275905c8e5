//! What to say about a function whose body cannot be consulted.

use attrium_analysis::{Behavior, Defect, could_promise};
use attrium_db::queries::{deduced_summary, facts, is_assumed, is_valid};
use attrium_db::{Db, Symbol};

use super::question::remedy;
use crate::attributes::Place;
use crate::{AttributeKind as Kind, Name};

pub(super) fn name(db: &dyn Db, symbol: Symbol) -> String {
    Name::global(symbol.name(db)).in_message()
}

pub(super) enum DefinitionKind {
    /// An intrinsic or a library function.
    Known,
    Declared,
    Broken,
    Replaceable,
    /// Naked, a coroutine that is not split yet, or with a prologue or an unknown attribute.
    Hidden,
}

pub(super) fn definition_kind(db: &dyn Db, function: Symbol) -> DefinitionKind {
    let symbol = facts(db, function);
    let Some(facts) = &symbol.function else {
        return if symbol.undeclared_intrinsic.is_some() {
            DefinitionKind::Known
        } else {
            DefinitionKind::Broken
        };
    };
    if facts.is_known {
        DefinitionKind::Known
    } else if !facts.is_definition {
        DefinitionKind::Declared
    } else if !is_valid(db, function) {
        DefinitionKind::Broken
    } else if facts.is_replaceable {
        DefinitionKind::Replaceable
    } else {
        DefinitionKind::Hidden
    }
}

pub(super) fn without_body(db: &dyn Db, function: Symbol, holds: bool) -> String {
    let name = name(db, function);
    match definition_kind(db, function) {
        _ if holds && is_assumed(db, function) => {
            format!("it follows from what is known and assumed of {name}")
        }
        DefinitionKind::Known if holds => format!("that is how {name} is specified"),
        _ if holds => "it follows from the other attributes in the header".to_owned(),
        DefinitionKind::Known => format!("the specification of {name} does not promise it"),
        DefinitionKind::Declared => {
            format!("{name} is only declared, and its attributes do not promise it")
        }
        DefinitionKind::Broken => format!("{name} has errors, so its body proves nothing"),
        DefinitionKind::Replaceable => {
            format!("the linker may pick another body for {name}, so this one proves nothing")
        }
        DefinitionKind::Hidden => format!("the body of {name} does not show all that it does"),
    }
}

pub(super) fn of_opaque_callee(db: &dyn Db, callee: Symbol, defect: Defect) -> String {
    let deed = match (defect, remedy(defect)) {
        (Defect::Stored(..), _) => "read the pointer from that memory and keep it",
        (Defect::Variadic(_), _) => "read and write through its variadic arguments",
        (Defect::Breaks(Behavior::NOCALLBACK), _) => "call back into the module",
        (_, Some((Place::Parameter(_), Kind::Captures))) => "capture it",
        (_, Some((Place::Parameter(_), Kind::NoFree))) => "free it",
        (_, Some((Place::Parameter(_), Kind::ReadOnly))) => "write through it",
        (_, Some((Place::Parameter(_), Kind::WriteOnly))) => "read through it",
        (_, Some((Place::Parameter(_), _))) => "read or write through it",
        (_, Some((_, Kind::ReadOnly))) => "write memory",
        (_, Some((_, Kind::WriteOnly))) => "read memory",
        (_, Some((_, Kind::NoFree))) => "free memory",
        (_, Some((_, Kind::NoUnwind))) => "throw",
        (_, Some((_, Kind::NoSync))) => "synchronise",
        (_, Some((_, Kind::WillReturn))) => "never come back",
        (_, Some((_, Kind::NoReturn))) => "return",
        (_, Some((_, Kind::NonNull))) => "return null",
        (_, Some((_, Kind::NoAlias))) => "return memory that something else points to",
        (_, Some((_, Kind::NoUndef))) => "return `undef` or poison",
        (_, Some((_, Kind::Align | Kind::DereferenceableOrNull))) => "return any address",
        (_, Some((_, Kind::Range | Kind::NoFpClass))) => "return any value",
        _ => "access memory",
    };
    let name = name(db, callee);
    match definition_kind(db, callee) {
        DefinitionKind::Known => format!("{name} may {deed}, by its specification"),
        DefinitionKind::Declared => format!("{name} is only declared, so it may {deed}"),
        _ => format!("{}: it may {deed}", without_body(db, callee, false)),
    }
}

/// The attribute that would settle a defect, if the callee is a bare declaration of which it could be true.
pub(super) fn promise(
    db: &dyn Db,
    callee: Symbol,
    defect: Defect,
    is_dead_end: bool,
) -> Option<(Place, &'static str)> {
    // LLVM gives an intrinsic its attributes, whatever is written, even if we do not know it.
    if Name::global(callee.name(db)).as_str().starts_with("llvm.") {
        return None;
    }
    let header = &facts(db, callee).function.as_ref()?.header;
    let is_open = matches!(definition_kind(db, callee), DefinitionKind::Declared)
        && could_promise(header, defect, is_dead_end);
    let (place, kind) = remedy(defect).filter(|_| is_open)?;
    let attribute = match (defect, place, kind) {
        (Defect::Breaks(Behavior::NOCALLBACK), ..) => "nocallback",
        (_, Place::Function, Kind::ReadOnly) => "memory(read, argmem: readwrite)",
        (_, Place::Function, Kind::WriteOnly) => "memory(write, argmem: readwrite)",
        (_, _, Kind::Memory) => "memory(argmem: readwrite)",
        (_, _, Kind::Captures) => "captures(none)",
        (_, _, Kind::Align) => "align N",
        (_, _, Kind::Range) => "range(...)",
        (_, _, Kind::NoFpClass) => "nofpclass(...)",
        (_, _, Kind::DereferenceableOrNull) => "dereferenceable_or_null(N)",
        _ => kind.keyword(),
    };
    Some((place, attribute))
}

/// That [`promise`], in words.
pub(super) fn suggestion(
    db: &dyn Db,
    callee: Symbol,
    defect: Defect,
    is_dead_end: bool,
) -> Option<String> {
    let (place, attribute) = promise(db, callee, defect, is_dead_end)?;
    let place = match place {
        Place::Parameter(index) => format!("parameter {} of ", index + 1),
        Place::Result => "the result of ".to_owned(),
        _ => String::new(),
    };
    Some(format!("write `{attribute}` on {place}{}, if that is true of it", name(db, callee)))
}

/// The end of a sentence about a call: where the callee's facts come from.
pub(super) fn source_of_facts(db: &dyn Db, callee: Symbol) -> &'static str {
    match definition_kind(db, callee) {
        _ if deduced_summary(db, callee).is_some() => ", whose facts are deduced from its body",
        _ if is_assumed(db, callee) => ", whose facts are partly assumed",
        DefinitionKind::Known => ", whose facts come from its specification",
        _ => ", whose facts are its written attributes",
    }
}
