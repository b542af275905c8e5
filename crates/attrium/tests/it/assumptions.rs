//! Assumptions about external functions.

use attrium::{AttributeKind, Database, Function, Module, Position};
use expect_test::expect;

use crate::support::{assert_fresh, load};

const TEXT: &str = "
    declare void @log(ptr)
    declare void @fail()
    declare i8 @digit()
    define void @inner(ptr %p) {
      call void @log(ptr %p)
      ret void
    }
    define void @outer(ptr %p, ptr %unused) {
      call void @inner(ptr %p)
      call i8 @digit()
      ret void
    }
    define void @guarded(ptr %p) {
      call void @fail()
      store ptr %p, ptr %p
      ret void
    }
    define i8 @next() {
      %d = call i8 @digit()
      ret i8 %d
    }
";

fn assumed() -> (Database, Module) {
    let (mut db, module) = load(TEXT);
    db.assume(module, "declare void @log(ptr captures(none) readonly) nounwind").unwrap();
    db.assume(module, "declare void @fail() noreturn").unwrap();
    db.assume(module, "; any digit\ndeclare range(i8 0, 10) i8 @digit() nounwind").unwrap();
    (db, module)
}

fn function(db: &Database, name: &str) -> Function {
    db.function(db.modules()[0], name).unwrap().unwrap()
}

fn names(db: &Database, functions: Vec<Function>) -> String {
    functions.into_iter().map(|it| db.function_name(it).unwrap().to_string()).collect()
}

fn is_nocapture(db: &Database) -> bool {
    db.deduce_attrs(function(db, "outer")).unwrap().parameters()[0].is_nocapture()
}

#[test]
fn an_assumption_gives_facts_until_it_is_withdrawn() {
    let (mut db, module) = assumed();
    assert!(is_nocapture(&db));
    assert_eq!(db.result_constraint(function(&db, "next")).unwrap().to_string(), "0..=9");
    assert!(db.written_attrs(function(&db, "log")).unwrap().is_empty());
    assert_eq!(
        (db.text(module).unwrap().as_str(), db.assumptions(module).unwrap().len()),
        (TEXT, 3)
    );
    assert_eq!(db.withdraw_assumption(module, "@log"), Ok(true));
    assert_eq!(db.withdraw_assumption(module, "log"), Ok(false));
    assert!(!is_nocapture(&db));
    assert_fresh(&db);
}

#[test]
fn it_is_in_force_only_for_a_matching_declaration_without_a_body() {
    let (mut db, _) = assumed();
    let (log, leaks) =
        (function(&db, "log"), "define void @log(ptr %p) { store ptr %p, ptr %p ret void }");
    for (text, is_in_force) in [
        (leaks, false),
        ("declare void @log(ptr, ...)", false),
        ("declare void @log(ptr) cold", true),
    ] {
        db.replace_function(log, text).unwrap();
        assert_eq!(is_nocapture(&db), is_in_force, "{text}");
    }
    db.add_module("log.ll", leaks).unwrap();
    db.set_linked(true);
    assert!(!is_nocapture(&db));
}

#[test]
fn explanations_name_just_the_assumptions_that_they_need() {
    let (mut db, module) = assumed();
    let needed = |db: &Database, position, attribute| {
        names(db, db.explain(position, attribute).unwrap().unwrap().assumptions)
    };
    let [outer, guarded, log] = ["outer", "guarded", "log"].map(|name| function(&db, name));
    assert_eq!(names(&db, db.assumptions_behind(outer).unwrap()), "@digit@log");
    assert_eq!(needed(&db, Position::Parameter(outer, 0), AttributeKind::Captures), "@log");
    assert_eq!(needed(&db, Position::Parameter(outer, 1), AttributeKind::Captures), "");
    assert_eq!(needed(&db, Position::Function(outer), AttributeKind::NoUnwind), "@digit@log");
    assert_eq!(needed(&db, Position::Parameter(guarded, 0), AttributeKind::Captures), "@fail");
    assert_eq!(needed(&db, Position::Function(log), AttributeKind::NoUnwind), "@log");
    let why = db.explain(Position::Parameter(outer, 0), AttributeKind::Captures).unwrap().unwrap();
    assert_eq!(why.steps.last().unwrap().message, "this rests on what is assumed of @log");

    db.set_text(module, TEXT.replace("@log(ptr)", "@log(ptr) nounwind")).unwrap();
    assert_eq!(needed(&db, Position::Function(outer), AttributeKind::NoUnwind), "@digit");
}

#[test]
fn annotate_writes_only_what_holds_without_assumptions() {
    let ((mut db, module), (mut plain, copy)) = (assumed(), load(TEXT));
    let generation = db.llvm_generation(module).unwrap();
    let edits = db.module_annotation_edits(module, generation);
    assert_eq!(edits, plain.module_annotation_edits(copy, generation));
    db.annotate(module, generation).unwrap();
    plain.annotate(copy, generation).unwrap();
    assert_ne!(db.text(module).unwrap(), TEXT);
    assert_eq!(db.text(module), plain.text(copy));
}

#[test]
fn a_bad_assumption_is_refused_with_its_place() {
    let (mut db, module) = load(TEXT);
    let errors = [
        "",
        "nounwind",
        "define void @log(ptr %p) { ret void }",
        "declare void @log(ptr) declare void @fail()",
        "declare void @log(ptr) #0",
        "declare void @log(ptr) nounwinds",
        "declare void @log(ptr)\n  returns_twice",
        "declare void @log(ptr byval(i8))",
        "declare void @log(i8)",
        "declare void @inner(ptr)",
        "declare void @fail() noreturn nounwind willreturn",
        "declare void @llvm.trap() willreturn",
    ]
    .map(|text| format!("{}\n", db.assume(module, text).unwrap_err()));
    assert!(db.assumptions(module).unwrap().is_empty());
    expect![[r#"
        1:1: expected exactly one named `declare`
        1:1: expected exactly one named `declare`
        1:1: expected exactly one named `declare`
        1:1: expected exactly one named `declare`
        1:24: an assumption cannot refer to `#0`
        1:24: unknown attribute `nounwinds`, taken to be able to do anything
        2:3: `returns_twice` is not a promise that can be assumed
        1:23: `byval` is not a promise that can be assumed
        1:1: this cannot be assumed of `@log`: the module declares it with another type
        1:1: this cannot be assumed of `@inner`: the module defines it, so its facts come from its body
        1:1: this cannot be assumed of `@fail`: `willreturn` excludes `noreturn` with `nounwind`, so every call is undefined
        1:1: this cannot be assumed of `@llvm.trap`: LLVM defines what an intrinsic does
    "#]].assert_eq(&errors.concat());
}
