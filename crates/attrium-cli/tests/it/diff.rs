//! `attrium diff`.

use expect_test::expect;

use crate::run::Sandbox;

fn versions() -> Sandbox {
    Sandbox::with(&[
        ("old.ll", include_str!("../../../../test-fixtures/diff/old.ll")),
        ("new.ll", include_str!("../../../../test-fixtures/diff/new.ll")),
    ])
}

#[test]
fn facts_gained_and_lost_reach_callers() {
    expect![[r#"
        exit 0
        @get
          function  - memory(argmem: read)  now memory(write, argmem: read, inaccessiblemem: none)
          %p        - captures(none)
        @twice  (uses @get)
          function  - memory(argmem: read)  now memory(write, argmem: read, inaccessiblemem: none)
          %p        - captures(none)
        @reset
          function  + memory(argmem: write)  was memory(argmem: readwrite)
          %p        + writeonly
        @obsolete  (removed)
        --- stderr
        note: 2 facts gained, 4 lost
    "#]]
    .assert_eq(&versions().run("diff old.ll new.ll").to_string());
    expect![[r#"
        exit 1
        {"attribute":"memory(argmem: read)","change":"lost","changed_callees":[],"function":"get","now":"memory(write, argmem: read, inaccessiblemem: none)","position":"function"}
        {"attribute":"captures(none)","change":"lost","changed_callees":[],"function":"get","index":0,"parameter":"p","position":"parameter"}
        {"attribute":"memory(argmem: read)","change":"lost","changed_callees":["get"],"function":"twice","now":"memory(write, argmem: read, inaccessiblemem: none)","position":"function"}
        {"attribute":"captures(none)","change":"lost","changed_callees":["get"],"function":"twice","index":0,"parameter":"p","position":"parameter"}
        {"attribute":"memory(argmem: write)","change":"gained","changed_callees":[],"function":"reset","position":"function","was":"memory(argmem: readwrite)"}
        {"attribute":"writeonly","change":"gained","changed_callees":[],"function":"reset","index":0,"parameter":"p","position":"parameter"}
        {"change":"removed","function":"obsolete"}
        --- stderr
        note: 2 facts gained, 4 lost
    "#]]
        .assert_eq(&versions().run("diff old.ll new.ll --json --fail-on-loss").to_string());
}

#[test]
fn a_stronger_fact_or_a_removed_function_is_no_loss() {
    let old = "define i8 @f(ptr %p, i1 %c) { br i1 %c, label %a, label %b a: %v = load i8, ptr %p ret i8 %v b: ret i8 0 }
               define void @gone() { ret void }";
    let new = "define i8 @\"f\"(i1 %c, i1 %extra, ptr %p) { ret i8 0 }
               define void @new() { ret void }";
    let run =
        Sandbox::with(&[("old.ll", old), ("new.ll", new)]).run("diff old.ll new.ll --fail-on-loss");
    expect![[r#"
        exit 0
        @"f"
          function  + memory(none)  was memory(argmem: read)
          %p        + readnone
        @new  (added)
        @gone  (removed)
        --- stderr
        note: 2 facts gained, 0 lost
    "#]]
    .assert_eq(&run.to_string());
}

#[test]
fn equal_versions_print_nothing() {
    let run = versions().run("diff old.ll old.ll --fail-on-loss");
    assert_eq!((run.status, run.stdout.as_str()), (0, ""));
}
