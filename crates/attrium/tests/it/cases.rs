//! Runs the expectation comments of `test-fixtures/cases`, whose README gives their forms.

use std::fs;
use std::path::Path;

use attrium::{
    AttributeKind, AttributeSet, CapturePart, Database, Effect, Function, LlvmGeneration,
    MemoryLocation, Module, Point, Position, Value,
};

/// Panics on a name that is not a fact, so that a typo cannot pass as "never".
fn is_fact(set: &AttributeSet, fact: &str) -> bool {
    let never = |part| !set.captures().may_capture(part);
    let access_to = |location| set.memory().access_to(location);
    match fact {
        "no-capture-address" => never(CapturePart::AddressIsNull),
        "no-capture-address-beyond-null" => never(CapturePart::Address),
        "no-capture-provenance" => never(CapturePart::ReadProvenance),
        "no-capture-write-provenance" => never(CapturePart::Provenance),
        "no-capture-except-return" => set.captures().is_result_only(),
        "no-read" => !set.access().may_read(),
        "no-write" => !set.access().may_write(),
        "no-read-argmem" => !access_to(MemoryLocation::Argument).may_read(),
        "no-write-argmem" => !access_to(MemoryLocation::Argument).may_write(),
        "no-read-inaccessiblemem" => !access_to(MemoryLocation::Inaccessible).may_read(),
        "no-write-inaccessiblemem" => !access_to(MemoryLocation::Inaccessible).may_write(),
        "no-read-other" => !access_to(MemoryLocation::Other).may_read(),
        "no-write-other" => !access_to(MemoryLocation::Other).may_write(),
        "unaliased" => set.holds(AttributeKind::NoAlias),
        _ if let Some(bytes) = fact.strip_prefix("align-") => {
            set.alignment() >= bytes.parse().unwrap()
        }
        _ if let Some(bytes) = fact.strip_prefix("dereferenceable-") => {
            set.dereferenceable_bytes() >= bytes.parse().unwrap()
        }
        _ => set
            .holds(AttributeKind::from_keyword(fact).unwrap_or_else(|| panic!("no fact `{fact}`"))),
    }
}

fn is_met(db: &Database, function: Function, verb: &str, words: &[&str]) -> bool {
    let value = |name: &str| -> Value {
        db.value(function, name).unwrap().unwrap_or_else(|| panic!("no {name}"))
    };
    let range = |name| db.constraint(value(name), Point::Definition).unwrap();
    let number = |word: &str| word.parse::<i128>().unwrap();
    match (verb, words) {
        ("HOLDS" | "NEVER", [place @ .., fact]) => {
            let position = match place {
                [] => Position::Function(function),
                ["ret"] => Position::Result(function),
                _ => Position::Value(value(place[0])),
            };
            is_fact(&db.attributes(position).unwrap(), fact) == (verb == "HOLDS")
        }
        ("EFFECTS", verdicts) => {
            let effects = db.effects(function).unwrap();
            Effect::ALL.iter().map(|&it| effects.get(it).keyword()).eq(verdicts.iter().copied())
        }
        ("MAY-BE", [name, wanted]) => range(name).allows(number(wanted)),
        ("WITHIN", [name, low, high]) => range(name).bounds().is_some_and(|(first, last)| {
            let modulus = 1_i128 << first.bits();
            let above_low =
                |bound: Option<i128>| (bound.unwrap() - number(low)).rem_euclid(modulus);
            let (first, last) = (above_low(first.to_i128()), above_low(last.to_i128()));
            first <= last && last <= number(high) - number(low)
        }),
        ("SAME" | "DIFFERENT", [name, constant]) if !constant.starts_with('%') => {
            let leader = db.operand_text(&db.leader(value(name)).unwrap()).unwrap();
            (leader == *constant) == (verb == "SAME")
        }
        ("SAME" | "DIFFERENT", [first, second]) => {
            db.are_equal(value(first), value(second)).unwrap() == (verb == "SAME")
        }
        _ => panic!("malformed expectation: {verb} {words:?}"),
    }
}

/// Each case file's name and text.
pub fn case_files() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test-fixtures/cases");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "ll"))
        .map(|path| {
            (path.file_name().unwrap().display().to_string(), fs::read_to_string(path).unwrap())
        })
        .collect();
    files.sort();
    files
}

#[test]
fn every_expectation_is_met() {
    check(|_, _| {}, |_| true);
}

/// `annotate` goes on from what it has written, and so can reach a fact that no single deduction does.
#[test]
fn annotating_leads_to_no_false_fact() {
    let annotate = |db: &mut Database, module| db.annotate(module, LlvmGeneration::Llvm23).unwrap();
    check(annotate, |verb| ["NEVER", "MAY-BE", "DIFFERENT"].contains(&verb));
}

fn check(change: impl Fn(&mut Database, Module), is_wanted: impl Fn(&str) -> bool) {
    let (mut unmet, mut total) = (Vec::new(), 0);
    for (name, text) in case_files() {
        let mut db = Database::new();
        let module = db.add_module(&*name, &*text).unwrap();
        assert_eq!(db.diagnostics(module).unwrap(), [], "in {name}");
        change(&mut db, module);
        for line in text.lines() {
            let Some((verb, rest)) =
                line.strip_prefix("; ").and_then(|line| line.split_once(": @"))
            else {
                continue;
            };
            if verb.contains(char::is_lowercase) || !is_wanted(verb) {
                continue;
            }
            let words: Vec<_> = rest.split_whitespace().collect();
            let function =
                db.function(module, words[0]).unwrap().unwrap_or_else(|| panic!("{name}: {line}"));
            total += 1;
            if !is_met(&db, function, verb, &words[1..]) {
                unmet.push(format!("{name}: {line}"));
            }
        }
    }
    assert!(total > 200, "only {total} expectations were found");
    assert!(unmet.is_empty(), "unmet:\n{}", unmet.join("\n"));
}
