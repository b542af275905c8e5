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
          %p        + initializes((0, 4))
        @obsolete  (removed)
        --- stderr
        note: 3 facts gained, 4 lost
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
        {"attribute":"initializes((0, 4))","change":"gained","changed_callees":[],"function":"reset","index":0,"parameter":"p","position":"parameter"}
        {"change":"removed","function":"obsolete"}
        --- stderr
        note: 3 facts gained, 4 lost
    "#]]
        .assert_eq(&versions().run("diff old.ll new.ll --json --fail-on-loss").to_string());
}

#[test]
fn a_stronger_fact_or_a_removed_function_is_no_loss() {
    let old = "define i8 @f(ptr %p, i1 noundef %c) { br i1 %c, label %a, label %b a: %v = load i8, ptr %p ret i8 %v b: ret i8 0 }
               define void @gone() { ret void }";
    let new = "define i8 @\"f\"(i1 noundef %c, i1 %extra, ptr %p) { ret i8 0 }
               define void @new() { ret void }";
    let run =
        Sandbox::with(&[("old.ll", old), ("new.ll", new)]).run("diff old.ll new.ll --fail-on-loss");
    expect![[r#"
        exit 0
        @"f"
          function  + memory(none)  was memory(argmem: read)
          result    + noundef
          result    + range(i8 0, 1)
          %p        + readnone
        @new  (added)
        @gone  (removed)
        --- stderr
        note: 4 facts gained, 0 lost
    "#]]
    .assert_eq(&run.to_string());
}

#[test]
fn equal_versions_print_nothing() {
    let run = versions().run("diff old.ll old.ll --fail-on-loss");
    assert_eq!((run.status, run.stdout.as_str()), (0, ""));
}

#[test]
fn a_gate_that_compares_nothing_fails() {
    let files = [
        ("empty.ll", "; nothing\n"),
        ("f.ll", "define void @f() { ret void }"),
        ("g.ll", "define void @g() { ret void }"),
        ("data.ll", "@x = global i8 0"),
    ];
    let sandbox = Sandbox::with(&files);
    for versions in ["empty.ll f.ll", "f.ll empty.ll", "empty.ll empty.ll", "f.ll g.ll"] {
        let run = sandbox.run(&format!("diff {versions} --fail-on-loss"));
        assert!(run.status == 2 && run.stderr.contains("nothing was compared"), "{run}");
        assert_eq!(sandbox.run(&format!("diff {versions}")).status, 0);
    }
    assert_eq!(sandbox.run("diff data.ll data.ll --fail-on-loss").status, 0);
}

#[test]
fn folders_are_compared_linked_or_not() {
    let main = "declare void @leaf() define void @main() { call void @leaf() ret void }";
    let sandbox = Sandbox::with(&[
        ("old/main.ll", main),
        ("old/leaf.ll", "define void @leaf() { ret void }"),
        ("new/main.ll", main),
        ("new/sub/leaf.ll", "define void @leaf() { br label %a a: br label %a }"),
        ("new/.hidden/leaf.ll", "not IR"),
        ("none/notes.txt", "not IR"),
    ]);
    expect![[r#"
        exit 1
        @main  in new/main.ll  (uses @leaf)
          function  - willreturn
          function  + noreturn
        @leaf  in new/sub/leaf.ll
          function  - willreturn
          function  + noreturn
        --- stderr
        note: 2 facts gained, 2 lost
    "#]]
    .assert_eq(&sandbox.run("diff old new --link --fail-on-loss").to_string());
    let rows = sandbox.run("diff old new --json").stdout;
    assert_eq!(rows.matches(r#""file":"new/sub/leaf.ll","function":"leaf""#).count(), 2);
    assert_eq!(rows.lines().count(), 2);
    assert_eq!(sandbox.run("diff none new").stderr, "error: none has no .ll or .bc files\n");
}

const PURE_F: &str = "define void @f() { ret void }";
const PURE_G: &str = "define void @g() { ret void }";
const LOOPING_G: &str = "define void @g() { br label %a a: br label %a }";

#[test]
fn an_alias_goes_by_its_own_name() {
    let old = format!("{LOOPING_G}\n{PURE_F}");
    let new = format!("{LOOPING_G}\n@f = alias void (), ptr @g");
    let sandbox = Sandbox::with(&[("old.ll", old), ("new.ll", new)]);
    expect![[r#"
        exit 1
        @f  (alias of @g)
          function  - willreturn
          function  + noreturn
        --- stderr
        note: 1 fact gained, 1 lost
    "#]]
    .assert_eq(&sandbox.run("diff old.ll new.ll --fail-on-loss").to_string());
    expect![[r#"
        {"attribute":"noreturn","change":"lost","changed_callees":[],"function":"f","position":"function"}
        {"attribute":"willreturn","change":"gained","changed_callees":[],"function":"f","position":"function"}
    "#]].assert_eq(&sandbox.run("diff new.ll old.ll --json").stdout);
}

#[test]
fn a_file_that_is_empty_in_one_version_fails_the_gate() {
    let sandbox = Sandbox::with(&[
        ("a/f.ll", PURE_F),
        ("a/sub/g.ll", ""),
        ("a/none.ll", ""),
        ("b/f.ll", PURE_F),
        ("b/sub/g.ll", LOOPING_G),
        ("b/none.ll", ""),
    ]);
    let message = "a/sub/g.ll is empty, but b/sub/g.ll defines functions\n";
    for versions in ["a b", "b a"] {
        let run = sandbox.run(&format!("diff {versions} --fail-on-loss"));
        assert_eq!((run.status, run.stderr), (2, format!("error: {message}")));
        let run = sandbox.run(&format!("diff {versions}"));
        assert!(run.status == 0 && run.stderr.starts_with(&format!("warning: {message}")), "{run}");
    }
    assert_eq!(sandbox.run("diff a a --fail-on-loss").status, 0);
}

#[cfg(unix)]
#[test]
fn linked_folders_are_read_once() {
    let sandbox = Sandbox::with(&[
        ("old/f.ll", PURE_F),
        ("old/sub/g.ll", PURE_G),
        ("new/real/f.ll", PURE_F),
        ("elsewhere/g.ll", LOOPING_G),
    ]);
    let link = |name, target| std::os::unix::fs::symlink(target, sandbox.path(name)).unwrap();
    link("new/sub", "../elsewhere");
    link("new/twice", "../elsewhere");
    link("new/also", "real");
    link("new/real/loop", "..");
    link("new/up", "..");
    link("new/.#f.ll", "missing");
    link("new/notes.txt", "missing");
    expect![[r#"
        exit 1
        @g  in new/sub/g.ll
          function  - willreturn
          function  + noreturn
        --- stderr
        note: 1 fact gained, 1 lost
    "#]]
    .assert_eq(&sandbox.run("diff old new --fail-on-loss").to_string());

    link("new/gone", "missing");
    let run = sandbox.run("diff old new");
    assert!(run.status == 2 && run.stderr.contains("new/gone"), "{run}");
}
