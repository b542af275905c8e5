//! Declarations that take their facts from other modules.

use attrium::Module;
use expect_test::expect;

use crate::support::Fixture;

const CALLER: &str = "
declare void @callee(ptr)
define void @caller(ptr %p) {
  call void @callee(ptr %p)
  ret void
}
define void @unrelated() {
  ret void
}";

const CALLEE: &str = "define void @callee(ptr %p) { store i8 0, ptr %p ret void }";

fn linked(others: &[&str]) -> (Fixture, Vec<Module>) {
    let mut fixture = Fixture::new(CALLER);
    fixture.db.set_linked(true);
    let add = |(index, text)| fixture.db.add_module(format!("{index}.ll"), text).unwrap();
    let modules = others.iter().copied().enumerate().map(add).collect();
    fixture.reran();
    (fixture, modules)
}

fn has_facts(fixture: &Fixture) -> bool {
    fixture.attrs("caller").contains("memory(argmem: write)")
}

fn messages(fixture: &Fixture) -> String {
    let all =
        fixture.db.modules().into_iter().flat_map(|module| fixture.db.diagnostics(module).unwrap());
    all.map(|found| format!("{:?}: {}\n", found.severity, found.message)).collect()
}

#[test]
fn modules_are_independent_until_linked() {
    let (mut fixture, _) = linked(&[CALLEE]);
    assert!(has_facts(&fixture));
    fixture.db.set_linked(false);
    assert_eq!(fixture.reran(), "caller");
    assert!(!has_facts(&fixture));
}

#[test]
fn an_edit_crosses_modules_incrementally() {
    let (mut fixture, modules) = linked(&[CALLEE]);
    let callee = fixture.db.linked_definition(fixture.function("callee")).unwrap().unwrap();
    fixture.db.replace_function(callee, &CALLEE.replace("i8 0", "i8 1")).unwrap();
    assert_eq!(fixture.reran(), "callee");
    fixture.db.replace_function(callee, &CALLEE.replace("i8 0", "ptr %p")).unwrap();
    assert_eq!(fixture.reran(), "callee caller");
    fixture.db.remove_module(modules[0]).unwrap();
    assert_eq!(fixture.reran(), "caller");
    assert!(!has_facts(&fixture));
}

#[test]
fn only_an_exact_external_definition_counts() {
    for linkage in ["internal", "weak", "linkonce_odr", "available_externally"] {
        let inexact = CALLEE.replace("define", &format!("define {linkage}"));
        assert!(!has_facts(&linked(&[&inexact]).0), "{linkage}");
        let (fixture, _) = linked(&[&inexact, CALLEE]);
        assert!(has_facts(&fixture) && messages(&fixture).is_empty(), "{linkage}");
    }
}

#[test]
fn duplicate_definitions_give_no_facts() {
    let (mut fixture, modules) = linked(&[CALLEE, CALLEE]);
    assert!(!has_facts(&fixture));
    expect![[r#"
        Warning: `@callee` is defined in both 0.ll and 1.ll, so it gets no facts from linking
        Error: `@callee` is also defined in 1.ll
        Error: `@callee` is also defined in 0.ll
    "#]]
    .assert_eq(&messages(&fixture));
    fixture.db.remove_module(modules[0]).unwrap();
    assert!(has_facts(&fixture) && messages(&fixture).is_empty());
}

#[test]
fn mismatched_definitions_give_no_facts() {
    let mut all = String::new();
    for other in [
        &CALLEE.replace("ptr %p)", "ptr %p, i8 %extra)"),
        &CALLEE.replace("define", "define fastcc"),
        &format!("target datalayout = \"E\" {CALLEE}"),
        "@callee = global i8 0",
    ] {
        let (fixture, _) = linked(&[other]);
        assert!(!has_facts(&fixture), "{other}");
        all += &messages(&fixture);
    }
    expect![[r#"
        Warning: `@callee` has another type in 0.ll, so it gets no facts from linking
        Warning: `@callee` has another calling convention in 0.ll, so it gets no facts from linking
        Warning: `@callee` has another data layout in 0.ll, so it gets no facts from linking
        Warning: `@callee` has another kind in 0.ll, so it gets no facts from linking
    "#]]
    .assert_eq(&all);
}

#[test]
fn recursion_may_span_modules() {
    let back = "declare void @caller(ptr)
        define void @callee(ptr %p) { store i8 0, ptr %p call void @caller(ptr %p) ret void }";
    let (fixture, _) = linked(&[back]);
    assert!(has_facts(&fixture) && !fixture.attrs("caller").contains("norecurse"));
}

#[test]
fn a_linked_definition_hides_the_library_function_of_its_name() {
    let mut fixture = Fixture::new(
        "declare i64 @strlen(ptr)
         define i64 @f(ptr %p) { %n = call i64 @strlen(ptr %p) ret i64 %n }",
    );
    assert!(fixture.attrs("f").contains("readonly"));
    fixture.db.set_linked(true);
    for linkage in ["", "weak"] {
        let own =
            format!("define {linkage} i64 @strlen(ptr %p) {{ store i8 0, ptr %p ret i64 0 }}");
        let module = fixture.db.add_module("libc.ll", own).unwrap();
        assert!(!fixture.attrs("f").contains("readonly"), "{linkage}");
        fixture.db.remove_module(module).unwrap();
    }
}
