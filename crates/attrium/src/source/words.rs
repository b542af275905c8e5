//! Attributes in plain words. Each phrase has the function as its subject: "does not keep `voice`".

use attrium_domain::{Access, Location, MemoryEffects};

use super::attributes::{SourceAttributes, Subject, SubjectAttributes};
use super::language::Language;
use super::types::{SourceType, TypeKind};
use crate::{Attribute, AttributeKind as Kind, CapturePart, Captures};

/// Some attributes of one subject, and what they say.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fact {
    /// What it is about.
    pub subject: Subject,
    /// A phrase that follows the function's name. Names from the source stand between backticks.
    pub words: String,
    /// The same in LLVM's terms.
    pub attributes: Vec<Attribute>,
}

/// The kinds that a programmer would act on, in groups that share a line.
const OF_FUNCTIONS: &[&[Kind]] = &[
    &[Kind::Memory],
    &[Kind::NoReturn, Kind::WillReturn, Kind::NoUnwind, Kind::NoFree, Kind::NoRecurse],
];
const OF_RESULTS: &[&[Kind]] = &[&[Kind::NoAlias, Kind::NonNull]];
const OF_VARIABLES: &[&[Kind]] = &[
    &[
        Kind::Returned,
        Kind::Captures,
        Kind::ReadNone,
        Kind::ReadOnly,
        Kind::WriteOnly,
        Kind::NoFree,
    ],
    &[Kind::NonNull],
];

const MAY_WRITE: &str = "but may write anywhere";
const NO_MEMORY: &str = "reads and writes no memory";

fn groups(subject: &Subject) -> &'static [&'static [Kind]] {
    match subject {
        Subject::Function => OF_FUNCTIONS,
        Subject::Result => OF_RESULTS,
        Subject::Variable(_) => OF_VARIABLES,
    }
}

/// The kinds that are worth a programmer's attention on a subject, unless its type or the language settles them.
pub(super) fn notable(of: &SubjectAttributes, language: Language) -> impl Iterator<Item = Kind> {
    let kind_of_type = of.ty.as_ref().map(|ty| ty.kind);
    let is_named =
        |wanted: &str| matches!(&of.subject, Subject::Variable(name) if name.ends_with(wanted));
    let is_vtable = language == Language::Rust && is_named(".vtable");
    let is_reference = kind_of_type == Some(TypeKind::Reference)
        || language == Language::Cpp && of.subject == Subject::Variable("this".into());
    let is_packed = is_packed(of);
    let is_settled = move |kind| match kind {
        Kind::NoUnwind => language == Language::C,
        Kind::NonNull => is_reference,
        _ => false,
    };
    let all = groups(&of.subject).iter().flat_map(|group| group.iter().copied());
    all.filter(move |&kind| !is_vtable && !is_packed && !is_settled(kind))
}

/// A small struct comes back as one integer or pointer, of which a fact is none about the struct.
pub(super) fn is_packed(of: &SubjectAttributes) -> bool {
    of.subject == Subject::Result && of.ty.as_ref().is_some_and(|ty| ty.kind == TypeKind::Aggregate)
}

impl SourceAttributes {
    /// The facts that a reader would act on, in plain words. What a type already says is left out, and so is what
    /// only an optimiser can use.
    pub fn facts(&self) -> Vec<Fact> {
        facts(self)
    }
}

fn facts(all: &SourceAttributes) -> Vec<Fact> {
    let function = all.subjects[0].attributes;
    let mut facts = Vec::new();
    // A parameter with no name is unused, or is what a closure captures. So is a lambda's `this`.
    let is_unnamed = |it: &SubjectAttributes| match &it.subject {
        Subject::Variable(name) if name == "this" => {
            it.ty.iter().any(|ty| ty.spelling.ends_with("(unnamed) *"))
        }
        Subject::Variable(name) => name.starts_with('#'),
        _ => false,
    };
    for of in all.subjects.iter().filter(|it| !is_unnamed(it)) {
        let (known, is_function) = (of.attributes, of.subject == Subject::Function);
        let points_to_const = of.ty.iter().flat_map(|ty| &ty.pointee).any(|it| it.is_const);
        let is_implied = |kind| match kind {
            Kind::NoFree if is_function => function.holds(Kind::ReadOnly),
            Kind::NoFree => {
                function.is_nofree() || known.holds(Kind::ReadOnly) || !known.is_nocapture()
            }
            Kind::ReadNone => function.holds(kind),
            Kind::ReadOnly => function.holds(kind) || points_to_const,
            Kind::Captures
                if known.captures().may_capture_outside_result(CapturePart::ReadProvenance) =>
            {
                true
            }
            Kind::Captures => known.holds(Kind::Returned) && known.captures().is_result_only(),
            _ => false,
        };
        for group in groups(&of.subject) {
            let kinds =
                notable(of, all.language).filter(|&it| group.contains(&it) && !is_implied(it));
            let mut said: Vec<_> = kinds.filter_map(|kind| known.get(kind)).collect();
            said.retain(|&it| !matches!(it, Attribute::Memory(it) if memory(it.0, all).is_none()));
            let phrases: Vec<_> = said.iter().map(|&it| phrase(it, of, all)).collect();
            if !said.is_empty() {
                facts.push(Fact {
                    subject: of.subject.clone(),
                    words: sentence(phrases, &of.subject),
                    attributes: said,
                });
            }
        }
    }
    facts
}

fn listed(phrases: &[String]) -> String {
    match phrases {
        [first, second] if !first.contains(',') && !first.contains(" and ") => {
            format!("{first} and {second}")
        }
        [most @ .., last] if !most.is_empty() => format!("{}, and {last}", most.join(", ")),
        _ => phrases.concat(),
    }
}

/// "does not keep `p` or free it", for "does not keep `p`" and "does not free `p`".
fn sentence(mut phrases: Vec<String>, subject: &Subject) -> String {
    let Subject::Variable(name) = subject else { return listed(&phrases) };
    for later in phrases.iter_mut().skip(1) {
        *later = later.replace(&format!("`{name}`"), "it");
    }
    let denied = phrases.iter().map(|it| {
        it.strip_prefix("does not ").filter(|it| !it.contains(',') && !it.contains(" or "))
    });
    match denied.collect::<Option<Vec<_>>>().as_deref() {
        Some([most @ .., last]) if !most.is_empty() => {
            format!("does not {} or {last}", most.join(", "))
        }
        _ => listed(&phrases),
    }
}

fn noun(subject: &Subject) -> String {
    match subject {
        Subject::Variable(name) => format!("`{name}`"),
        _ => "its result".to_owned(),
    }
}

/// What `attribute` says of a subject.
pub(super) fn phrase(
    attribute: Attribute,
    of: &SubjectAttributes,
    all: &SourceAttributes,
) -> String {
    let (it, is_rust) = (noun(&of.subject), all.language == Language::Rust);
    let kind = match attribute {
        Attribute::Captures(known) => return captures(known, &it),
        Attribute::Memory(known) => {
            return memory(known.0, all)
                .unwrap_or_else(|| "leaves some kinds of memory alone".into());
        }
        Attribute::Dereferenceable(bytes) => return format!("can read {bytes} bytes at {it}"),
        Attribute::Range(_)
            if of.subject == Subject::Result
                && let Some(range) = of.range.as_ref().filter(|it| !it.is_unknown()) =>
        {
            return format!("returns {}", range.about("a value")).replace("a value = ", "");
        }
        _ => attribute.kind(),
    };
    // What a container holds is behind a pointer of its own, which the reader may not have in mind.
    let holds_pointers = |ty: &SourceType| {
        matches!(ty.kind, TypeKind::Aggregate | TypeKind::Pointer | TypeKind::Reference)
    };
    let writes_further =
        all.subjects[0].attributes.memory.get(Location::Other).contains(Access::WRITE)
            && of.ty.as_ref().and_then(|ty| ty.pointee.as_deref()).is_none_or(holds_pointers);
    let never_unwinds = of.attributes.holds(Kind::NoUnwind);
    match (&of.subject, kind) {
        (Subject::Function, Kind::NoReturn) => "never returns".into(),
        (Subject::Function, Kind::WillReturn) if never_unwinds => "always returns".into(),
        (Subject::Function, Kind::WillReturn) if is_rust => "always returns or unwinds".into(),
        (Subject::Function, Kind::WillReturn) => "always returns or throws".into(),
        // A Rust function that cannot unwind may still panic, and abort.
        (Subject::Function, Kind::NoUnwind) if is_rust => "never unwinds".into(),
        (Subject::Function, Kind::NoUnwind) => "never throws".into(),
        (Subject::Function, Kind::NoFree) => "frees nothing".into(),
        (Subject::Function, Kind::NoRecurse) => "is not recursive".into(),
        (Subject::Function, Kind::NoSync) => "does not synchronise with other threads".into(),
        (Subject::Function, Kind::ReadNone) => "touches no memory but its own".into(),
        (Subject::Function, Kind::ReadOnly) => "writes no memory but its own".into(),
        (Subject::Function, Kind::WriteOnly) => "reads no memory but its own".into(),
        (Subject::Result, Kind::NoAlias) => "returns fresh memory".into(),
        (Subject::Result, Kind::NonNull) => "never returns null".into(),
        (_, Kind::NonNull) if of.rejects_null => format!("requires a non-null {it}"),
        (_, Kind::NonNull) => format!("is never given a null {it}"),
        (_, Kind::Returned) => format!("returns {it}"),
        (_, Kind::NoFree) => format!("does not free {it}"),
        (_, Kind::ReadNone) => format!("does not read or write through {it}"),
        (_, Kind::ReadOnly) if writes_further => format!("does not write directly through {it}"),
        (_, Kind::ReadOnly) => format!("does not write through {it}"),
        (_, Kind::WriteOnly) => format!("does not read through {it}"),
        _ => format!("has `{attribute}` on {it}"),
    }
}

/// What may happen if `kind` is not known to hold in full.
pub(super) fn doubt(kind: Kind, of: &SubjectAttributes, all: &SourceAttributes) -> String {
    let (it, known) = (noun(&of.subject), of.attributes);
    match (&of.subject, kind) {
        (Subject::Function, Kind::NoReturn) => "may return".into(),
        (Subject::Function, Kind::WillReturn) => "may never return".into(),
        (Subject::Function, Kind::NoUnwind) if all.language == Language::Rust => {
            "may unwind".into()
        }
        (Subject::Function, Kind::NoUnwind) => "may throw".into(),
        (Subject::Function, Kind::NoFree) => "may free memory".into(),
        (Subject::Function, Kind::NoRecurse) => "may be recursive".into(),
        (Subject::Function, Kind::NoSync) => "may synchronise with another thread".into(),
        (Subject::Function, Kind::ReadOnly) => "may write memory".into(),
        (Subject::Function, Kind::WriteOnly) => "may read memory".into(),
        (Subject::Function, Kind::Memory | Kind::ReadNone) => match memory(known.memory, all) {
            Some(words) if words == NO_MEMORY => {
                "touches only its result and its copies of arguments".into()
            }
            Some(words) if words.ends_with(MAY_WRITE) => words,
            Some(words) if known.holds(Kind::ReadOnly) => format!("may read memory (it {words})"),
            Some(words) => format!("may write memory (it {words})"),
            None => "may read and write any memory".into(),
        },
        (Subject::Result, Kind::NoAlias) => "may return memory that is not fresh".into(),
        (Subject::Result, Kind::NonNull) => "may return null".into(),
        (Subject::Result, Kind::Range) => "may return any value".into(),
        (_, Kind::Captures) if known.get(kind).is_some() => captures(known.captures(), &it),
        (_, Kind::Captures) => format!("may keep {it}"),
        (_, Kind::NonNull) => format!("may be given a null {it}"),
        (_, Kind::Returned) => format!("may return something other than {it}"),
        (_, Kind::NoFree) => format!("may free {it}"),
        (_, Kind::ReadNone) => format!("may read or write through {it}"),
        (_, Kind::ReadOnly) => format!("may write through {it}"),
        (_, Kind::WriteOnly) => format!("may read through {it}"),
        (_, Kind::Dereferenceable) => format!("may be given a {it} at which nothing can be read"),
        _ => format!("is not known to have `{kind}` on {it}"),
    }
}

fn captures(known: Captures, it: &str) -> String {
    let outside = |part| known.may_capture_outside_result(part);
    let is_returned = known.may_capture(CapturePart::ReadProvenance);
    if outside(CapturePart::Provenance) {
        format!("may keep {it}")
    } else if outside(CapturePart::ReadProvenance) {
        format!("may keep {it}, but only to read")
    } else if is_returned && outside(CapturePart::Address) {
        format!("may return {it} or use its address, but keeps no other copy")
    } else if is_returned {
        format!("keeps {it} only in its result")
    } else if known.may_capture(CapturePart::Address) {
        format!("does not keep {it}, though it may use its address")
    } else {
        // A test for null is no capture in any sense that a programmer has.
        format!("does not keep {it}")
    }
}

/// `None` if the effects exclude nothing that the source could tell.
fn memory(effects: MemoryEffects, all: &SourceAttributes) -> Option<String> {
    let arguments = effects.get(Location::Argument) & all.argument_access;
    let errno = effects.get(Location::Errno);
    let other = effects.without(Location::Argument).without(Location::Errno).any();
    let reach = |access| match (arguments.contains(access), errno.contains(access)) {
        _ if other.contains(access) => None,
        (false, false) => Some("no memory"),
        (true, false) => Some("only through its arguments"),
        (false, true) => Some("only `errno`"),
        (true, true) => Some("only `errno` and through its arguments"),
    };
    Some(match (reach(Access::READ), reach(Access::WRITE)) {
        (None, None) => return None,
        (Some("no memory"), Some("no memory")) => NO_MEMORY.into(),
        (Some(reads), Some(writes)) if reads == writes => format!("reads and writes {reads}"),
        (Some(reads), Some(writes)) => format!("reads {reads} and writes {writes}"),
        (None, Some(writes)) => format!("writes {writes}"),
        (Some(reads), None) => format!("reads {reads}, {MAY_WRITE}"),
    })
}
