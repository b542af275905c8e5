//! No run of a generated program allocates, blocks or panics at a site that was ruled out.
//!
//! `ATTRIUM_SEEDS=FIRST..END` picks other programs.

use std::collections::BTreeSet;

use attrium::{Database, Effect, Result, Verdict};
use attrium_interp::claims::{self, Claims};
use attrium_interp::{Program, Refutation, Tally, generate, refute, shrink};
use attrium_ir::{Index, InstId};

use crate::generated::seeds;

const EFFECTS: [(Effect, claims::Effect); 3] = [
    (Effect::Allocates, claims::Effect::Allocates),
    (Effect::Blocks, claims::Effect::Blocks),
    (Effect::Panics, claims::Effect::Panics),
];

/// The sites of each effect of each function, unless one of them hides code.
fn claims(text: &str, program: &Program) -> Result<Claims> {
    let mut db = Database::new();
    let module = db.add_module("program.ll", text)?;
    let mut claims = Claims::default();
    for (id, symbol) in program.symbols().filter(|(_, symbol)| symbol.body.is_some()) {
        let function = db.function(module, &symbol.name)?.expect("both parsers read the same text");
        let all = db.effect_sites(&[function])?;
        for (effect, judged) in EFFECTS {
            let sites = Vec::from_iter(all.iter().filter(|site| site.effect == effect));
            assert_eq!(db.effects(function)?.get(effect) == Verdict::Never, sites.is_empty());
            assert_eq!(db.explain_effect(function, effect)?.is_none(), sites.is_empty());
            if sites.iter().any(|site| site.kind.hides()) {
                continue;
            }
            let mut calls = BTreeSet::new();
            for call in sites.iter().filter_map(|site| site.instruction) {
                let holder = program.find(db.function_name(call.function())?.as_str()).unwrap();
                let index =
                    db.instructions(call.function())?.iter().position(|&it| it == call).unwrap();
                calls.insert((holder, InstId::at(index)));
            }
            claims.effects.insert((id, judged), calls);
        }
    }
    Ok(claims)
}

fn examine(text: &str, inputs: u64, tally: &mut Tally) -> Option<Refutation> {
    let program = Program::parse(text).ok()?;
    refute(&program, &claims(text, &program).unwrap(), inputs, tally)
}

#[test]
fn no_site_that_was_ruled_out_is_reached() {
    let (seeds, mut tally) = (seeds(0..1000), Tally::default());
    for seed in seeds.clone() {
        let text = generate::program_with_effects(seed);
        Program::parse(&text).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
        if let Some(refutation) = examine(&text, 6, &mut tally) {
            let is_alike = |found: Refutation| found.kind == refutation.kind;
            let small = shrink(&text, |text| {
                examine(text, 50, &mut Tally::default()).is_some_and(is_alike)
            });
            panic!("seed {seed}: {}\n{small}", refutation.message);
        }
    }
    println!("{} programs, {tally:#}", seeds.end - seeds.start);
    assert!(tally.defined_runs() * 2 > tally.runs(), "most runs should be defined: {tally:#}");
}

#[test]
fn a_site_that_is_left_out_is_noticed() {
    for (_, effect) in EFFECTS {
        let is_refuted = |&seed: &u64| {
            let text = generate::program_with_effects(seed);
            let program = Program::parse(&text).unwrap();
            let mut claims = claims(&text, &program).unwrap();
            claims
                .effects
                .iter_mut()
                .filter(|it| it.0.1 == effect)
                .for_each(|it| _ = it.1.pop_last());
            refute(&program, &claims, 6, &mut Tally::default()).is_some()
        };
        let refuted = (0..60).filter(is_refuted).count();
        assert!(refuted >= 10, "only {refuted} false claims about {effect:?} were refuted");
    }
}
