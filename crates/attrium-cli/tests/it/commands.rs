//! `check`, `attrs` and `annotate`, and what all commands share.

use std::fs;
use std::process::Stdio;

use expect_test::{Expect, expect};

use crate::run::{Run, Sandbox};

const VALID: &str = "\
define i32 @_Z3getPi(ptr %p, i32) {
  %v = load i32, ptr %p
  ret i32 %v
}
define weak void @hook() {
  ret void
}
";

const BROKEN: &str = "\
define void @bad(i32 %a) {
  %x = add i64 %a, %b
  ret void
}
define void @good() {
  ret void
}
";

fn check(text: &str, arguments: &str, expected: Expect) {
    expected.assert_eq(&Sandbox::with(&[("a.ll", text)]).run(arguments).to_string());
}

#[test]
fn attrs() {
    check(
        VALID,
        "attrs a.ll",
        expect![[r#"
            exit 0
            get(int*)  @_Z3getPi
              function  nofree norecurse nosync nounwind willreturn memory(argmem: read)
              %p        nofree noundef nonnull readonly align 4 captures(none) dereferenceable(4)
            @hook
              nothing known
            --- stderr
            note: the linker may replace weak and ODR bodies, so they prove nothing; `--as-written` would look inside
        "#]],
    );
    check(
        VALID,
        "attrs a.ll --json",
        expect![[r#"
            exit 0
            {"function":"_Z3getPi","demangled":"get(int*)","attributes":["nofree","norecurse","nosync","nounwind","willreturn","memory(argmem: read)"],"result":[],"parameters":[{"name":"p","attributes":["nofree","noundef","nonnull","readonly","align 4","captures(none)","dereferenceable(4)"]},{"name":"0","attributes":[]}]}
            {"function":"hook","attributes":[],"result":[],"parameters":[]}
        "#]],
    );
    check(
        VALID,
        "attrs a.ll --stats",
        expect![[r#"
            exit 0
            2 definitions
            position   attribute                        count  deduced
            function   memory(...)                          1        1
            function   nofree                               1        1
            function   norecurse                            1        1
            function   nosync                               1        1
            function   nounwind                             1        1
            function   willreturn                           1        1
            parameter  align N                              1        1
            parameter  captures(none)                       1        1
            parameter  dereferenceable(...)                 1        1
            parameter  nofree                               1        1
            parameter  nonnull                              1        1
            parameter  noundef                              1        1
            parameter  readonly                             1        1
            --- stderr
            note: the linker may replace weak and ODR bodies, so they prove nothing; `--as-written` would look inside
        "#]],
    );
    check(
        VALID,
        "attrs a.ll --as-written -f @hook",
        expect![[r#"
        exit 0
        @hook  (as written)
          function  nofree norecurse nosync nounwind willreturn memory(none)
    "#]],
    );
}

#[test]
fn a_function_is_found_by_any_of_its_names() {
    let sandbox = Sandbox::with(&[("a.ll", VALID)]);
    let mangled = sandbox.run("attrs a.ll --function _Z3getPi");
    assert_eq!(mangled.stdout.lines().count(), 3);
    assert_eq!(sandbox.run("attrs a.ll --function get"), mangled);
    assert_eq!(sandbox.run("attrs a.ll --function get(int*)"), mangled);
    check(
        VALID,
        "attrs a.ll --function ge",
        expect![[r#"
        exit 2
        --- stderr
        error: there is no function named `ge`; did you mean this?
          get(int*)
    "#]],
    );
}

#[test]
fn an_ambiguous_name_lists_printable_candidates() {
    check(
        "define void @_ZN1a1fEv() { ret void }\ndefine void @\"_ZN8b$u202e$1fE\"() { ret void }",
        "attrs a.ll -f f",
        expect![[r#"
        exit 2
        --- stderr
        error: `f` is ambiguous; did you mean one of these?
          a::f()
          b\E2\80\AE::f
    "#]],
    );
}

#[test]
fn findings_and_graphs_demangle() {
    let text = "define i1 @_ZN1a1fEh(i8 %n) { %c = icmp ult i8 %n, 0 ret i1 %c }";
    let sandbox = Sandbox::with(&[("a.ll", text)]);
    assert_eq!(
        sandbox.run("ranges a.ll --findings").stdout,
        "a.ll:1: %c in a::f(unsigned char) is always false\n"
    );
    assert!(sandbox.run("graph a.ll f --cfg").stdout.contains(r#"label="a::f(unsigned char)\l""#));
}

#[test]
fn errors_leave_the_other_results() {
    check(
        BROKEN,
        "attrs a.ll",
        expect![[r#"
        exit 1
        @bad  (has errors)
          nothing known
        @good
          function  nofree norecurse nosync nounwind willreturn memory(none)
        --- stderr
        error: `%a` has type `i32`, but `i64` is expected
         --> a.ll:2:16
          |
        2 |   %x = add i64 %a, %b
          |                ^^

        error: `%b` is not defined
         --> a.ll:2:20
          |
        2 |   %x = add i64 %a, %b
          |                    ^^

        error: a.ll has 2 errors
    "#]],
    );
    check(
        BROKEN,
        "check a.ll --json",
        expect![[r#"
        exit 1
        {"column":16,"file":"a.ll","line":2,"message":"`%a` has type `i32`, but `i64` is expected","severity":"error"}
        {"column":20,"file":"a.ll","line":2,"message":"`%b` is not defined","severity":"error"}
    "#]],
    );
    check(
        BROKEN,
        "check a.ll --max-diagnostics 0",
        expect![[r#"
        exit 1
        --- stderr
        note: 2 more not shown; `attrium check --max-diagnostics N` shows more
        error: a.ll has 2 errors
    "#]],
    );
}

#[test]
fn check_warns_of_a_contradicted_attribute() {
    check(
        VALID,
        "check a.ll",
        expect![[r#"
        exit 0
    "#]],
    );
    check(
        "define void @f(ptr readonly %p) {\n  store i8 0, ptr %p\n  ret void\n}",
        "check a.ll",
        expect![[r#"
        exit 0
        --- stderr
        warning: parameter 1 is marked `readonly`, but memory is written through it
         --> a.ll:2:3
          |
        2 |   store i8 0, ptr %p
          |   ^^^^^^^^^^^^^^^^^^

    "#]],
    );
}

#[test]
fn linking() {
    let caller = "declare i32 @_Z3getPi(ptr, i32)\ndefine i32 @f(ptr %p) {\n  call i32 @_Z3getPi(ptr %p, i32 0)\n  ret i32 %1\n}\n";
    let sandbox = Sandbox::with(&[("a.ll", caller), ("b.ll", VALID)]);
    expect![[r#"
        exit 0
        @f  in a.ll
          nothing known
    "#]]
    .assert_eq(&sandbox.run("attrs a.ll b.ll -f f").to_string());
    expect![[r#"
        exit 0
        declare i32 @_Z3getPi(ptr, i32)
        define i32 @f(ptr nofree noundef nonnull readonly align 4 captures(none) dereferenceable(4) %p) nofree norecurse nosync nounwind willreturn memory(argmem: read) {
          call i32 @_Z3getPi(ptr %p, i32 0)
          ret i32 %1
        }
    "#]].assert_eq(&sandbox.run("annotate --link a.ll b.ll").to_string());
}

#[test]
fn annotate_replaces_its_output_whole_or_not_at_all() {
    let sandbox = Sandbox::with(&[("a.ll", VALID), ("broken.ll", BROKEN)]);
    let printed = sandbox.run("annotate a.ll").stdout;
    assert_ne!(printed, VALID);
    let failed = sandbox.run("annotate broken.ll -o a.ll");
    assert_eq!((failed.status, &*failed.stdout), (1, ""));
    assert_eq!(fs::read_to_string(sandbox.path("a.ll")).unwrap(), VALID);
    assert_eq!(sandbox.run("annotate a.ll -o missing/a.ll").status, 2);
    assert_eq!(sandbox.run("annotate a.ll -o a.ll").to_string(), "exit 0\n");
    assert_eq!(fs::read_to_string(sandbox.path("a.ll")).unwrap(), printed);
    assert_eq!(fs::read_dir(sandbox.path(".")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn annotate_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::with(&[("a.ll", VALID)]);
    fs::set_permissions(sandbox.path("a.ll"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("a.ll", sandbox.path("link.ll")).unwrap();
    assert_eq!(sandbox.run("annotate link.ll -o link.ll --llvm 14").status, 0);
    assert!(sandbox.path("link.ll").is_symlink());
    assert!(fs::read_to_string(sandbox.path("a.ll")).unwrap().contains("nocapture"));
    assert_eq!(fs::metadata(sandbox.path("a.ll")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn standard_input() {
    let sandbox = Sandbox::with(&[("a.ll", VALID)]);
    let piped =
        Run::of(sandbox.command("attrs -").stdin(fs::File::open(sandbox.path("a.ll")).unwrap()));
    assert_eq!(piped, sandbox.run("attrs a.ll"));
}

fn many_functions() -> String {
    let function = |index| {
        format!(
            "define void @f{index}(ptr %p) {{\n  call void @f{}(ptr %p)\n  ret void\n}}\n",
            index / 2
        )
    };
    (0..500).map(function).collect()
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let sandbox = Sandbox::with(&[("a.ll", many_functions())]);
    for arguments in ["attrs a.ll", "annotate a.ll", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            Run::of(sandbox.command(arguments).stdout(Stdio::from(writer))).to_string(),
            "exit 0\n"
        );
    }
}

#[test]
fn any_number_of_jobs_gives_the_same_output() {
    let sandbox = Sandbox::with(&[("a.ll", many_functions())]);
    assert_eq!(sandbox.run("attrs a.ll -j 1"), sandbox.run("attrs a.ll -j 7"));
}

#[test]
fn annotate_leaves_a_contradicted_function_alone() {
    let text = "define void @f(ptr readonly %p) {\n  store i8 0, ptr %p\n  ret void\n}";
    let run = Sandbox::with(&[("a.ll", text)]).run("annotate a.ll");
    assert_eq!((run.status, &*run.stdout), (0, text));
    assert!(run.stderr.starts_with("warning: "));
}

#[test]
fn a_missing_function_shows_the_errors_that_may_hide_it() {
    let run = Sandbox::with(&[("a.ll", "defne void @f() { ret void }")]).run("attrs a.ll -f f");
    assert!(run.stderr.contains("found `defne`"), "{run}");
}
