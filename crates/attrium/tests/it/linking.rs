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

#[test]
fn one_modules_globals_are_anothers_inaccessible_memory() {
    let mut fixture = Fixture::new(
        "declare void @count() memory(inaccessiblemem: readwrite)
         declare void @reset()
         declare void @hidden()
         define void @counts() { call void @count() ret void }
         define void @resets() { call void @reset() ret void }
         define void @hides() { call void @hidden() ret void }",
    );
    fixture.db.set_linked(true);
    let counter = "@counter = internal global i8 0
        declare void @elsewhere() memory(inaccessiblemem: read)
        define void @count() { store i8 1, ptr @counter ret void }
        define void @reset() { store i8 0, ptr @counter ret void }
        define void @hidden() { call void @elsewhere() ret void }";
    fixture.db.add_module("counter.ll", counter).unwrap();
    let memory = |name| {
        let attrs = fixture.db.deduce_attrs(fixture.function(name)).unwrap();
        format!("{name}: {}\n", attrs.function().memory())
    };
    expect![[r#"
        count: memory(inaccessiblemem: write)
        counts: memory(inaccessiblemem: write)
        reset: memory(write, argmem: none)
        resets: memory(write, argmem: none)
        hides: memory(read, argmem: none, errnomem: none, target_mem0: none, target_mem1: none)
    "#]]
    .assert_eq(&["count", "counts", "reset", "resets", "hides"].map(memory).concat());
}

#[test]
fn another_module_may_make_two_declared_variables_one() {
    let mut fixture = Fixture::new(
        "@a = external global i8
         @b = external global i8
         define i8 @f() { store i8 1, ptr @a store i8 2, ptr @b %v = load i8, ptr @a ret i8 %v }",
    );
    fixture.db.set_linked(true);
    let rows = |fixture: &Fixture| fixture.db.equivalences(fixture.function("f")).unwrap().len();
    assert_eq!(rows(&fixture), 1);
    let names =
        fixture.db.add_module("names.ll", "@a = global i8 0 @b = alias i8, ptr @a").unwrap();
    assert_eq!(rows(&fixture), 0);
    fixture.db.remove_module(names).unwrap();
    assert_eq!(rows(&fixture), 1);
}

#[test]
fn another_module_may_give_two_replaceable_variables_one_address() {
    let mut fixture = Fixture::new(
        "@a = linkonce_odr global i8 0
         @b = linkonce_odr global i8 0
         define i1 @f() { %same = icmp eq ptr @a, @b ret i1 %same }",
    );
    fixture.db.set_linked(true);
    let rows = |fixture: &Fixture| fixture.db.equivalences(fixture.function("f")).unwrap().len();
    assert_eq!(rows(&fixture), 1);
    fixture.db.add_module("names.ll", "@a = global i8 0 @b = alias i8, ptr @a").unwrap();
    assert_eq!(rows(&fixture), 0);
}

#[test]
fn a_declared_constant_may_be_mutable_where_it_is_defined() {
    let mut fixture = Fixture::new(
        "@c = external constant i8
         define i8 @get() { %v = load i8, ptr @c ret i8 %v }
         define i8 @f() { %v = call i8 @get() ret i8 %v }",
    );
    fixture.db.set_linked(true);
    let owner = fixture.db.add_module("owner.ll", "@c = constant i8 0").unwrap();
    assert!(fixture.attrs("f").contains("memory(none)"));
    fixture.db.edit(owner, 5..13, "global").unwrap();
    assert!(fixture.attrs("f").contains("memory(read"));
    fixture.db.remove_module(owner).unwrap();
    assert!(fixture.attrs("f").contains("memory(none)"));
}

#[test]
fn a_long_run_of_unread_edits_to_a_cycle_of_modules_leaves_no_stale_fact() {
    const COUNT: usize = 200;
    let text = |n: usize, calls: bool| {
        let next = (n + 1) % COUNT;
        let call = if calls { format!("call void @f{next}()") } else { String::new() };
        format!("declare void @f{next}()\ndefine void @f{n}() {{ {call} ret void }}")
    };
    let mut db = attrium::Database::new();
    db.set_linked(true);
    let add = |n| db.add_module(format!("{n}.ll"), text(n, true)).unwrap();
    let modules: Vec<Module> = (0..COUNT).map(add).collect();
    let middle = db.functions(modules[COUNT / 2]).unwrap()[0];
    for ends_closed in [true, false, true] {
        for calls in (0..100).map(|step| step % 2 == 0).chain([ends_closed]) {
            db.set_text(modules[0], text(0, calls)).unwrap();
        }
        let attrs = db.deduce_attrs(middle).unwrap().to_string();
        assert_eq!(attrs.contains("willreturn"), !ends_closed, "{attrs}");
    }
}

const MERGED: &str = "@callee = alias void (ptr), ptr @step
    @step = internal alias void (ptr), ptr @merged
    define internal void @merged(ptr %p) { store i8 0, ptr %p ret void }
    define void @near(ptr %p) { call void @step(ptr %p) call void @merged(ptr %p) ret void }";

#[test]
fn a_declaration_follows_an_alias_and_every_edit_behind_it() {
    let (mut fixture, modules) = linked(&[MERGED]);
    for (old, new, has_them) in [
        ("store i8 0", "store volatile i8 0", false),
        ("@step = internal", "@step = weak", false),
        ("@callee = alias", "@callee = weak_odr alias", false),
        ("define internal", "define linkonce_odr", false),
        ("define internal", "define internal fastcc", false),
        ("ptr @merged\n", "ptr @step\n", false),
        ("ptr @step\n", "ptr @merged\n", true),
    ] {
        assert!(has_facts(&fixture), "before {new}");
        fixture.db.set_text(modules[0], MERGED.replacen(old, new, 1)).unwrap();
        fixture.reran();
        assert_eq!(has_facts(&fixture), has_them, "{new}");
        fixture.db.set_text(modules[0], MERGED).unwrap();
    }
}

#[test]
fn a_merged_function_is_found_and_called_by_its_aliases() {
    let (fixture, modules) = linked(&[MERGED]);
    let (db, declared) = (&fixture.db, fixture.function("callee"));
    let merged = db.function(modules[0], "merged").unwrap().unwrap();
    assert_eq!(db.linked_definition(declared).unwrap(), Some(merged));
    assert_eq!(db.find_functions("callee").unwrap(), attrium::FunctionSearch::Found(vec![merged]));
    let callers = |function| {
        let describe = |it: attrium::Caller| {
            format!("{} {}", db.function_name(it.function).unwrap(), it.calls.len())
        };
        db.callers(function).unwrap().into_iter().map(describe).collect::<Vec<_>>()
    };
    assert_eq!(callers(merged), ["@near 2", "@caller 1"]);
    assert_eq!(callers(declared), ["@caller 1", "@near 2"]);
}

#[test]
fn recursion_may_pass_through_another_modules_alias() {
    let back = "declare void @caller(ptr)
        @callee = alias void (ptr), ptr @body
        define internal void @body(ptr %p) { store i8 0, ptr %p call void @caller(ptr %p) ret void }";
    let (fixture, _) = linked(&[back]);
    assert!(has_facts(&fixture) && !fixture.attrs("caller").contains("norecurse"));
}

#[test]
fn odr_bodies_can_be_trusted_without_weak_ones() {
    for (linkage, is_trusted) in [("weak_odr", true), ("linkonce_odr", true), ("weak", false)] {
        let callee = CALLEE.replace("define", &format!("define {linkage}"));
        let (mut fixture, _) = linked(&[&callee]);
        assert!(!has_facts(&fixture));
        fixture.db.set_trusts_odr(true);
        assert_eq!(has_facts(&fixture), is_trusted, "{linkage}");

        // The linker may pick this one instead.
        let other =
            fixture.db.add_module("other.ll", CALLEE.replace("define", "define weak")).unwrap();
        assert!(!has_facts(&fixture));
        fixture.db.remove_module(other).unwrap();
        assert_eq!(has_facts(&fixture), is_trusted, "{linkage}");
        let refusal = fixture.db.annotate(fixture.db.modules()[0], attrium::LlvmGeneration::Llvm22);
        assert_eq!(refusal, Err(attrium::Error::AsWritten));
        fixture.db.set_trusts_odr(false);
        assert!(!has_facts(&fixture));
    }
}
