//! No run of a generated program refutes a claim about it.
//!
//! `ATTRIUM_SEEDS=FIRST..END` picks other programs. With `ATTRIUM_FAILURES=DIRECTORY` the search goes on
//! after a refutation, and leaves each shrunk program there.

use std::env;
use std::ops::Range;
use std::panic::catch_unwind;
use std::path::Path;

use attrium_interp::{Program, Refutation, Tally, generate, refute, shrink};

use crate::deduced;

const INPUTS: u64 = 6;
/// Shrinking must not lose a failure just because the inputs change with the text.
const INPUTS_TO_SHRINK: u64 = 100;
const ANNOTATED_ONE_IN: u64 = 16;
const MOST_FAILURES: usize = 12;

pub fn seeds(default: Range<u64>) -> Range<u64> {
    let Ok(text) = env::var("ATTRIUM_SEEDS") else { return default };
    let range =
        text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    range.expect("ATTRIUM_SEEDS should be FIRST..END")
}

/// The text that the analyses get for a program.
type Reading = fn(&str) -> String;

/// `annotate` goes on from what it has written, so its facts go beyond those of one deduction.
pub fn annotated(text: &str) -> String {
    let mut db = attrium::Database::new();
    let module = db.add_module("program.ll", text).unwrap();
    db.annotate(module, attrium::LlvmGeneration::Llvm23).unwrap();
    db.text(module).unwrap().to_string()
}

/// The error is why `text` is not valid IR.
pub fn examine(
    text: &str,
    reading: Reading,
    inputs: u64,
    tally: &mut Tally,
) -> Result<Option<Refutation>, String> {
    let program = Program::parse(text)?;
    Ok(match catch_unwind(|| deduced::claims(&reading(text), &program).unwrap()) {
        Ok(claims) => refute(&program, &claims, inputs, tally),
        Err(_) => Some(Refutation { kind: "panic", message: "the analysis panicked".into() }),
    })
}

/// The smallest form of a failing program, under a comment that says what is wrong.
fn report(text: &str, reading: Reading, mut refutation: Refutation) -> String {
    let small = shrink(text, |text| {
        match examine(text, reading, INPUTS_TO_SHRINK, &mut Tally::default()) {
            Ok(Some(found)) if found.kind == refutation.kind => {
                refutation = found;
                true
            }
            _ => false,
        }
    });
    format!("; Refuted: {}\n{small}", refutation.message)
}

#[test]
fn no_claim_is_refuted() {
    search(generate::open_program, seeds(0..2500), INPUTS);
}

#[test]
fn no_claim_about_unstructured_jumps_is_refuted() {
    search(generate::unstructured_program, seeds(0..2500), INPUTS_TO_SHRINK);
}

fn search(program: fn(u64) -> String, seeds: Range<u64>, inputs: u64) {
    let (mut tally, mut failures) = (Tally::default(), 0);
    for seed in seeds.clone() {
        let text = program(seed);
        let reading = if seed.is_multiple_of(ANNOTATED_ONE_IN) { annotated } else { str::to_owned };
        let outcome = examine(&text, reading, inputs, &mut tally);
        if let Some(refutation) =
            outcome.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"))
        {
            println!("seed {seed}: {}", refutation.message);
            let report = report(&text, reading, refutation);
            let Some(directory) = env::var_os("ATTRIUM_FAILURES") else {
                panic!("seed {seed}\n{report}")
            };
            std::fs::write(Path::new(&directory).join(format!("{seed}.ll")), report).unwrap();
            failures += 1;
            assert!(failures < MOST_FAILURES, "stopped at seed {seed}, after {tally:#}");
        }
        if (seed + 1 - seeds.start).is_multiple_of(50_000) {
            println!("{} programs, {tally}", seed + 1 - seeds.start);
        }
    }
    println!("{} programs, {failures} refuted, {tally:#}", seeds.end - seeds.start);
    assert_eq!(failures, 0);
    assert!(
        tally.runs() < 1000 || tally.defined_runs() * 2 > tally.runs(),
        "most runs should be defined"
    );
}

#[test]
fn claims_about_values_arise_in_generated_programs() {
    use attrium::AttributeKind::*;
    let mut counts = std::collections::BTreeMap::<_, u32>::new();
    for seed in 0..600 {
        let mut db = attrium::Database::new();
        let module = db.add_module("program.ll", generate::open_program(seed)).unwrap();
        for function in db.functions(module).unwrap() {
            let new =
                db.deduce_attrs(function).unwrap().beyond(&db.written_attrs(function).unwrap());
            let parameters = new.parameters().iter().map(|set| ("parameter", set));
            for (place, set) in parameters.chain([("result", new.result())]) {
                set.iter().for_each(|it| *counts.entry((place, it.kind())).or_default() += 1);
            }
        }
    }
    println!("{counts:?}");
    let anywhere = [NoUndef, Align, Range, NoFpClass, DereferenceableOrNull];
    let of_parameters =
        anywhere.into_iter().chain([Initializes, NoAlias]).map(|it| ("parameter", it));
    for wanted in of_parameters.chain(anywhere.map(|it| ("result", it))) {
        assert!(counts.contains_key(&wanted), "no {wanted:?} in {counts:?}");
    }
}
