//! Splits the attributes that are written on a module's definitions into atomic facts.
//!
//! What an attribute implies is a fact too, so that two spellings of one truth are equal, and a stronger attribute has
//! all the facts of a weaker one.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::{Context, Result};
use attrium::{AttributeKind as Kind, AttributeSet, CapturePart, Function, MemoryLocation};

use super::loaded::Loaded;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    pub function: String,
    subject: Subject,
    claim: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Function,
    Result,
    Parameter(usize),
}

#[derive(Default)]
pub struct Written {
    pub facts: BTreeSet<Fact>,
    /// The first word of each parameter's type, by function.
    pub signatures: BTreeMap<String, Vec<String>>,
}

/// Each with whether it holds.
type Claims = Vec<(&'static str, bool)>;

pub fn read(text: &str) -> Result<Written> {
    let (module, mut written) = (Loaded::new(text)?, Written::default());
    let has_valid_null = text.contains("null_pointer_is_valid");
    for &function in &module.functions {
        let name = module.db.function_name(function)?.to_string();
        let attrs = module.db.written_attrs(function)?;
        let mut add = |subject, claims: Claims| {
            let held = claims.into_iter().filter(|&(_, holds)| holds);
            written.facts.extend(held.map(|(claim, _)| Fact {
                function: name.clone(),
                subject,
                claim,
            }));
        };
        let non_null = |set: &AttributeSet, text: &str| {
            let is_null_invalid = !has_valid_null && !text.contains("addrspace(");
            (
                "nonnull",
                set.holds(Kind::NonNull) || is_null_invalid && set.dereferenceable_bytes() > 0,
            )
        };
        add(Subject::Function, of_function(attrs.function()));

        let before_name = &text[..module.db.function_name_range(function)?.start];
        let result = before_name.rsplit('\n').next().unwrap_or_default();
        add(
            Subject::Result,
            vec![keyword(attrs.result(), Kind::NoAlias), non_null(attrs.result(), result)],
        );

        let mut types = Vec::new();
        for (index, (set, text)) in
            attrs.parameters().iter().zip(parameters(&module, function)?).enumerate()
        {
            let (ty, mut claims) =
                (text.split(' ').next().unwrap_or_default(), vec![keyword(set, Kind::Returned)]);
            if ty == "ptr" {
                claims.extend(of_pointer(set, attrs.function(), text.contains(" byval(")));
                claims.push(non_null(set, text));
            }
            add(Subject::Parameter(index), claims);
            types.push(ty.to_owned());
        }
        written.signatures.insert(name, types);
    }
    Ok(written)
}

/// The text of each one, up to its name.
fn parameters<'a>(module: &Loaded<'a>, function: Function) -> Result<Vec<&'a str>> {
    let mut start = module.db.function_name_range(function)?.end;
    let text = |parameter| {
        let name = module.db.value_name_range(parameter)?.context("LLVM names every parameter")?;
        let before = std::mem::replace(&mut start, name.end)..name.start;
        Ok(module.text[before].trim_start_matches(['(', ',', ' ']))
    };
    module.db.parameters(function)?.into_iter().map(text).collect()
}

fn keyword(set: &AttributeSet, kind: Kind) -> (&'static str, bool) {
    (kind.keyword(), set.holds(kind))
}

/// To free is to write.
fn frees_nothing(function: &AttributeSet) -> bool {
    function.is_nofree() || !function.memory().access().may_write()
}

fn of_function(set: &AttributeSet) -> Claims {
    let kinds = [Kind::NoUnwind, Kind::NoReturn, Kind::WillReturn, Kind::NoSync, Kind::NoRecurse];
    let mut claims = Vec::from(kinds.map(|kind| keyword(set, kind)));
    claims.push(("nofree", frees_nothing(set)));
    for (location, unread, unwritten) in [
        (MemoryLocation::Argument, "reads no argmem", "writes no argmem"),
        (MemoryLocation::Inaccessible, "reads no inaccessiblemem", "writes no inaccessiblemem"),
        (MemoryLocation::Other, "reads no other memory", "writes no other memory"),
    ] {
        let access = set.memory().access_to(location);
        claims.extend([(unread, !access.may_read()), (unwritten, !access.may_write())]);
    }
    claims
}

fn of_pointer(set: &AttributeSet, function: &AttributeSet, is_copy: bool) -> Claims {
    use CapturePart::{Address, AddressIsNull, Provenance, ReadProvenance};
    let (captures, own) = (set.captures(), set.access());
    let spares = |parts: &[CapturePart]| !parts.iter().any(|&part| captures.may_capture(part));
    let all = [Address, AddressIsNull, Provenance, ReadProvenance];
    let stays_inside = !all.iter().any(|&part| captures.may_capture_outside_result(part));
    // A function's memory effects say nothing of a `byval` copy.
    let shared = Some(function.memory().access_to(MemoryLocation::Argument)).filter(|_| !is_copy);
    vec![
        ("address not captured", spares(&[Address, AddressIsNull])),
        ("address at most tested for null", spares(&[Address])),
        ("provenance not captured", spares(&[Provenance, ReadProvenance])),
        ("provenance not captured for writing", spares(&[Provenance])),
        ("captured at most by the result", stays_inside),
        ("not read", !own.may_read() || shared.is_some_and(|it| !it.may_read())),
        ("not written", !own.may_write() || shared.is_some_and(|it| !it.may_write())),
        ("nofree", set.is_nofree() || frees_nothing(function)),
    ]
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { function, subject, claim } = self;
        match subject {
            Subject::Function => write!(f, "{function}: {claim}"),
            Subject::Result => write!(f, "{function}, result: {claim}"),
            Subject::Parameter(index) => write!(f, "{function}, parameter {index}: {claim}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::precision::score::Score;

    /// What each header has that the other lacks.
    fn differences(headers: [&str; 2]) -> [Vec<String>; 2] {
        let facts = |header| read(&format!("define void @f{header} {{ ret void }}")).unwrap().facts;
        let [first, second] = headers.map(facts);
        [Score::of("", &first, &second).missed, Score::of("", &second, &first).missed]
    }

    #[test]
    fn two_spellings_of_one_truth_are_equal() {
        for headers in [
            ["(ptr nocapture %p)", "(ptr captures(none) %p)"],
            ["(ptr %p) memory(read)", "(ptr nofree readonly %p) nofree memory(read)"],
            ["(ptr dereferenceable(4) %p)", "(ptr nonnull %p)"],
        ] {
            assert!(differences(headers).iter().all(Vec::is_empty), "{headers:?}");
        }
    }

    #[test]
    fn a_stronger_attribute_has_the_facts_of_a_weaker_one() {
        let [stronger, weaker] = differences([
            "(i8 %n, ptr readnone captures(none) %p)",
            "(i8 %n, ptr readonly captures(address_is_null) %p)",
        ]);
        let expected = ["address not captured", "captured at most by the result", "not read"];
        assert_eq!(stronger, expected.map(|claim| format!("@f, parameter 1: {claim}")));
        assert!(weaker.is_empty());
    }

    #[test]
    fn nothing_is_implied_that_may_be_false() {
        let copy = ["(ptr %p) memory(read)", "(ptr byval(i8) %p) memory(read)"];
        assert_eq!(differences(copy)[0], ["@f, parameter 0: not written"]);
        let null = ["(ptr nonnull %p)", "(ptr dereferenceable(4) %p) null_pointer_is_valid"];
        assert_eq!(differences(null)[0], ["@f, parameter 0: nonnull"]);
    }
}
