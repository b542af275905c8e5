//! Effects on IR: chains, sites, and what an edit costs. `test-fixtures/cases/effects-*.ll` has the rules.

use std::collections::BTreeSet;

use attrium::{Database, Effect, Snapshot, Verdict};
use expect_test::expect;

use crate::support::effects::{chain, listing};
use crate::support::{assert_fresh, load};

const HOOKS: &str = "
declare void @free(ptr)
declare void @abort()
declare void @log()
define void @release(ptr %p) { call void @free(ptr %p) ret void }
define void @init(ptr %hooks) { store ptr @release, ptr %hooks ret void }
define void @drop(ptr %hooks) { %f = load ptr, ptr %hooks call void %f(ptr null) ret void }
define void @far(ptr %p) { call void @release(ptr %p) ret void }
define void @both(ptr %p) { call void @far(ptr %p) call void @release(ptr %p) call void @log() ret void }
";

#[test]
fn a_chain_is_the_shortest_and_says_where_it_guesses() {
    let (db, module) = load(HOOKS);
    let of = |name| listing(&db, db.function(module, name).unwrap().unwrap()).unwrap();
    expect![[r#"
        allocates: may @both#1 @release#0: deallocation
        blocks: unknown @both#2: external call
        panics: unknown @both#2: external call
        allocates external call @both#2 @log
        allocates deallocation @release#0 @free
        blocks external call @both#2 @log
        panics external call @both#2 @log

        allocates: may @drop#1? @release#0: deallocation
        blocks: unknown @drop#1: indirect call
        panics: unknown @drop#1: indirect call
        allocates indirect call @drop#1
        blocks indirect call @drop#1
        panics indirect call @drop#1
    "#]]
    .assert_eq(&(of("both") + "\n" + &of("drop")));
}

#[test]
fn a_guess_follows_an_edit_to_a_function_that_is_never_called() {
    let (mut db, module) = load(HOOKS);
    let drop = db.function(module, "drop").unwrap().unwrap();
    assert_eq!(db.effects(drop).unwrap().get(Effect::Allocates), Verdict::May);
    db.set_text(module, HOOKS.replace("store ptr @release", "store ptr null")).unwrap();
    assert_eq!(db.effects(drop).unwrap().get(Effect::Allocates), Verdict::Unknown);
    assert_fresh(&db);
}

#[test]
fn effects_cross_linked_modules_and_a_broken_body_hides_them() {
    let mut db = Database::new();
    let first = db
        .add_module("a.ll", "declare void @g() define void @f() { call void @g() ret void }")
        .unwrap();
    let second = db.add_module("b.ll", "define void @g() { ret void }").unwrap();
    let f = db.function(first, "f").unwrap().unwrap();
    assert_eq!(chain(&db, f, Effect::Panics).unwrap(), "unknown @f#0: external call");
    db.set_linked(true);
    assert_eq!(chain(&db, f, Effect::Panics).unwrap(), "never");
    db.set_text(second, "define void @g() { ret }").unwrap();
    assert_eq!(chain(&db, f, Effect::Panics).unwrap(), "unknown @f#0: unreadable code");
}

fn analysed(db: &Database) -> BTreeSet<String> {
    let reruns = db.take_reruns().into_iter().filter(|it| it.is_analysis());
    reruns.filter_map(|it| it.symbol).collect()
}

#[test]
fn an_edit_reruns_only_what_it_bears_on() {
    let text = include_str!("../../../../test-fixtures/cases/effects-depend-on-the-call.ll");
    let (mut db, module) = load(text);
    let functions = db.functions(module).unwrap();
    db.effects_of(&functions).unwrap();
    db.log_reruns(true);
    db.set_text(module, text.replace("%length, i64 4)", "%length, i64 2)")).unwrap();
    let edited = db.function(module, "one_too_far").unwrap().unwrap();
    db.effects_of(&functions).unwrap();
    assert_eq!(db.effects(edited).unwrap().get(Effect::Panics), Verdict::Never);
    assert_eq!(analysed(&db), BTreeSet::from(["one_too_far".to_owned()]));
}

#[test]
fn attributes_ask_for_no_effects() {
    let (db, module) =
        load(include_str!("../../../../test-fixtures/cases/effects-depend-on-the-call.ll"));
    let has_run = |db: &Database| {
        db.take_reruns().iter().any(|it| ["plain", "expanded"].contains(&&*it.query))
    };
    let functions = db.functions(module).unwrap();
    db.log_reruns(true);
    db.map_functions(&functions, Snapshot::deduce_attrs).unwrap();
    assert!(!has_run(&db));
    db.effects_of(&functions).unwrap();
    assert!(has_run(&db));
}

#[test]
fn a_long_chain_of_calls_needs_no_deep_stack() {
    let link =
        |n| format!("define void @f{n}(i1 %c) {{ call void @f{}(i1 %c) ret void }}\n", n + 1);
    let last = "declare void @abort()
        define void @f3000(i1 %c) { br i1 %c, label %a, label %b a: call void @abort() unreachable b: ret void }";
    let (db, module) = load(&((0..3000).map(link).collect::<String>() + last));
    let chain = db.explain_effect(db.function(module, "f0").unwrap().unwrap(), Effect::Panics);
    assert_eq!(chain.unwrap().unwrap().calls.len(), 3001);
}
