//! `effects`, `verify`, and `explain` and `diff` about effects.

use std::fs;

use expect_test::expect;
use serde_json::Value;

use crate::run::{Run, Sandbox};

/// Without the warning that the standard library cannot be read, which depends on the tools at hand.
fn run(sandbox: &Sandbox, arguments: &str) -> Run {
    let mut run =
        Run::of(sandbox.command(arguments).env("ATTRIUM_CACHE_DIR", sandbox.path(".cache")));
    let lines = run.stderr.split_inclusive('\n');
    run.stderr = lines.filter(|line| !line.contains("calls into the standard library")).collect();
    run
}

fn session(sandbox: &Sandbox, commands: &[&str]) -> String {
    commands.iter().map(|arguments| format!("$ {arguments}\n{}", run(sandbox, arguments))).collect()
}

const IR: &str = "declare void @free(ptr)
declare void @log()
define void @release(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @close(ptr %p) {
  call void @release(ptr %p)
  call void @log()
  ret void
}
";

#[test]
fn effects_on_ir() {
    let new = IR
        .replace("call void @free(ptr %p)", "")
        .replace("@log()\n  ret", "@free(ptr null)\n  ret");
    let sandbox = Sandbox::with(&[("a.ll", IR), ("b.ll", &new)]);
    let commands = [
        "effects a.ll",
        "effects a.ll -f close --json",
        "effects a.ll --sites",
        "effects a.ll --sites --only blocks --json",
        "explain a.ll close allocates",
        "explain a.ll close allocates --json",
        "explain a.ll release panics",
        "verify a.ll",
    ];
    expect![[r#"
        $ effects a.ll
        exit 0
        allocates  blocks     panics     function
        may        never      never      @release
        may        unknown    unknown    @close

        0          1          1          never
        2          0          0          may
        0          1          1          unknown
        0 of 2 functions proved free of all three
        $ effects a.ll -f close --json
        exit 0
        {"function":"close","allocates":"may","blocks":"unknown","panics":"unknown"}
        $ effects a.ll --sites
        exit 0
        in @release
               4 | call void @free(ptr %p)
                 |   ; allocates: deallocation; `free` frees memory
        in @close
               9 | call void @log()
                 |   ; allocates? blocks? panics?: external call; `log` has no body in this build

        2 sites: 1 deallocation, 1 external call
        $ effects a.ll --sites --only blocks --json
        exit 0
        {"function":"close","line":9,"code":"call void @log()","effect":"blocks","verdict":"unknown","kind":"external call","callee":"log","message":"`log` has no body in this build"}
        $ explain a.ll close allocates
        exit 0
        @close may allocate
               8 | call void @release(ptr %p)
        in @release
               4 | call void @free(ptr %p)
                 |   ; `free` frees memory
        $ explain a.ll close allocates --json
        exit 0
        {"function":"close","effect":"allocates","verdict":"may","calls":[{"function":"close","line":8,"code":"call void @release(ptr %p)"}],"site":{"function":"release","line":4,"code":"call void @free(ptr %p)","effect":"allocates","verdict":"may","kind":"deallocation","callee":"free","message":"`free` frees memory"}}
        $ explain a.ll release panics
        exit 0
        @release never panics
        $ verify a.ll
        exit 2
        --- stderr
        error: `verify` needs a project or a source file, and a.ll is neither
    "#]].assert_eq(&session(&sandbox, &commands));
    let about_effects = |arguments| {
        let lines = run(&sandbox, arguments).stdout;
        String::from_iter(lines.split_inclusive('\n').filter(|line| line.contains("never ")))
    };
    expect![[r#"
          function  - never allocates  now may
          function  - never blocks  now unknown
          function  - never panics  now unknown
        {"attribute":"never allocates","change":"gained","changed_callees":[],"effect":"allocates","function":"release","position":"function","was":"may"}
        {"attribute":"never blocks","change":"gained","changed_callees":["release"],"effect":"blocks","function":"close","position":"function","was":"unknown"}
        {"attribute":"never panics","change":"gained","changed_callees":["release"],"effect":"panics","function":"close","position":"function","was":"unknown"}
    "#]]
        .assert_eq(&(about_effects("diff b.ll a.ll") + &about_effects("diff a.ll b.ll --json")));
}

const SOURCE: &str = "\
pub fn table(entries: &[u8; 16], hash: usize) -> u8 {
    entries[hash & 15]
}
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    (0..a.len()).map(|i| /* é𝄞 */ a[i] * b[i]).sum()
}
pub fn mean(a: &[f32], parts: u32) -> f32 {
    dot(a, a) + (100 / parts) as f32
}
pub fn wide(entries: &[u8; 16], hash: usize) -> u8 {
    let slot = hash & 31;
    entries[slot]
}
unsafe extern \"C\" {
    safe fn dsp_gain() -> f32;
}
pub fn gain() -> f32 {
    dsp_gain()
}
pub mod audio {
    pub fn silence() {}
    pub fn generic<T>(_: T) {}
}
pub mod closures {
    pub fn sum(a: &[f32]) -> f32 { (0..a.len()).map(|i| a[i]).sum() }
    pub fn callback() -> fn(&[f32]) -> f32 { |a| a[0] }
}
pub async fn later(a: &[f32]) -> f32 { a[0] }
";

fn require(functions: &str) -> String {
    format!("version = 1\n[[require]]\nfunctions = [{functions}]\nnever = [\"panics\"]\n")
}

const ASSUME: &str = "[[assume]]\nfunctions = [\"dsp_*\"]\nnever = [\"panics\"]\n";

#[test]
fn sites_and_chains_are_on_the_users_lines() {
    let sandbox =
        Sandbox::with(&[("k.rs", SOURCE), ("assumed.toml", &format!("version = 1\n{ASSUME}"))]);
    let commands = [
        "effects k.rs -f mean -f gain --sites",
        "explain k.rs dot panics",
        "explain k.rs mean panics",
        "explain k.rs wide panics",
        "explain k.rs gain panics",
        "explain k.rs gain panics --config assumed.toml",
        "effects k.rs -f gain -f table --config assumed.toml",
        "effects k.rs -f wide --sites --json",
    ];
    expect![[r#"
        $ effects k.rs -f mean -f gain --sites
        exit 0
        k::mean
          k.rs:8:17  dot(a, a) + (100 / parts) as f32
                                 ^ panics: division
        k::gain
          k.rs:18:5  dsp_gain()
                     ^ allocates? blocks? panics?: external call (`dsp_gain`)

        2 sites: 1 division, 1 external call
        $ explain k.rs dot panics
        exit 0
        k::dot may panic
          k.rs:5:46  index out of bounds
             (0..a.len()).map(|i| /* é𝄞 */ a[i] * b[i]).sum()
                                                  ^^^^ nothing relates `i` to the length of `b`
        $ explain k.rs mean panics
        exit 0
        k::mean may panic
          k.rs:8:17  division by zero
             dot(a, a) + (100 / parts) as f32
                         ^^^^^^^^^^^^^ nothing shows that `parts` is not zero
        $ explain k.rs wide panics
        exit 0
        k::wide may panic
          k.rs:12:5  index out of bounds
             entries[slot]
             ^^^^^^^^^^^^^ `slot` can be 31, and the length of `entries` is 16
        $ explain k.rs gain panics
        exit 0
        k::gain is not known never to panic
          k.rs:18:5  `dsp_gain` has no body in this build
             dsp_gain()
             ^^^^^^^^^^
          help: if `dsp_gain` never panics, say so in attrium.toml:
              [[assume]]
              functions = ["dsp_gain"]
              never = ["panics"]
        $ explain k.rs gain panics --config assumed.toml
        exit 0
        k::gain never panics
          note: this rests on what is assumed of `dsp_gain`
        $ effects k.rs -f gain -f table --config assumed.toml
        exit 0
        allocates  blocks     panics     function
        unknown    unknown    never*     k::gain  k.rs:17
        never      never      never      k::table  k.rs:1

        1          1          2          never
        0          0          0          may
        1          1          0          unknown
        1 of 2 functions proved free of all three
        * rests on an assumption; `attrium explain` says which
        $ effects k.rs -f wide --sites --json
        exit 0
        {"source":{"name":"k::wide","file":"k.rs","line":12,"column":5},"code":"    entries[slot]","effect":"panics","verdict":"may","kind":"bounds check","through":null,"callee":"core::panicking::panic_bounds_check","message":"index out of bounds","reason":"`slot` can be 31, and the length of `entries` is 16"}
    "#]].assert_eq(&session(&sandbox, &commands));
}

#[test]
fn the_gate_fails_closed() {
    let sandbox = Sandbox::with(&[("k.rs", SOURCE)]);
    assert_eq!(run(&sandbox, "verify k.rs").status, 1, "there are no contracts");
    let allow =
        |rest| format!("[[allow]]\nfunctions = [\"k::dot\"]\nreason = \"checked\"\n{rest}\n");
    let (table, dot, gain) =
        (require("\"k::table\""), require("\"k::dot\""), require("\"k::gain\""));
    let outcome = |(name, text): (&str, String)| {
        fs::write(sandbox.path("attrium.toml"), text).unwrap();
        let run = run(&sandbox, "verify k.rs");
        format!("{name}: exit {}, {}\n", run.status, run.stderr.lines().next().unwrap())
    };
    let cases = [
        ("proved", table.clone()),
        ("saved on Windows", format!("\u{FEFF}{}", table.replace('\n', "\r\n"))),
        ("may", dot.clone()),
        ("unknown", gain.clone()),
        ("assumed", gain.clone() + ASSUME),
        ("another effect is assumed", gain + &ASSUME.replace("panics", "blocks")),
        ("a body cannot be assumed", dot.clone() + &ASSUME.replace("dsp_*", "k::dot")),
        ("allowed", dot.clone() + &allow("kinds = [\"bounds check\"]\ncode = \"b[i]\"")),
        ("another kind is allowed", dot.clone() + &allow("kinds = [\"division\"]")),
        ("another line is allowed", dot + &allow("code = \"c[i]\"")),
        ("one of two sites is allowed", require("\"k::mean\"") + &allow("effects = [\"panics\"]")),
        ("needlessly allowed", table.clone() + &allow("effects = [\"panics\"]")),
        ("no match", require("\"k::table\", \"k::tabel\"")),
        ("no code", require("\"k::audio::*\"")),
        ("excepted", require("\"k::audio::*\"") + "except = [\"*::generic\"]"),
        ("a closure that is called", require("\"k::closures::s*\"")),
        ("a closure that is returned", require("\"k::closures::*\"")),
        ("the body of an async fn", require("\"k::later\"")),
        ("all excepted", table.clone() + "except = [\"*\"]"),
        ("attribute", table.clone() + "attributes = [\"readonly\", \"willreturn\"]"),
        ("no attribute", table.clone() + "attributes = [\"readnone\"]"),
        ("mistyped", table.replace("never", "nevr")),
        ("empty", "version = 1".into()),
    ];
    expect![[r#"
        proved: exit 0, note: all contracts hold for 1 function
        saved on Windows: exit 0, note: all contracts hold for 1 function
        may: exit 1, error: `k::dot` may panic
        unknown: exit 1, error: `k::gain` is not known never to panic
        assumed: exit 0, note: the proofs rest on what is assumed of `dsp_gain`
        another effect is assumed: exit 1, error: `k::gain` is not known never to panic
        a body cannot be assumed: exit 1, error: `k::dot` may panic
        allowed: exit 0, note: allowed at k.rs:5:46 (panics: bounds check): checked
        another kind is allowed: exit 1, error: `k::dot` may panic
        another line is allowed: exit 1, error: `k::dot` may panic
        one of two sites is allowed: exit 1, error: `k::mean` may panic
        needlessly allowed: exit 0, warning: this allows no site that a contract comes to
        no match: exit 1, error: `k::tabel` fits no function that this build has code for
        no code: exit 1, error: `k::audio::generic` is not analysed: it is generic, and nothing in this build uses it
        excepted: exit 0, note: all contracts hold for 1 function
        a closure that is called: exit 0, note: all contracts hold for 1 function
        a closure that is returned: exit 1, error: `k::closures::callback::{closure#0}` may panic
        the body of an async fn: exit 1, error: `k::later` may panic
        all excepted: exit 1, error: `k::table` fits only functions that are excepted
        attribute: exit 0, note: all contracts hold for 1 function
        no attribute: exit 1, error: `k::table` is not known to be `readnone`
        mistyped: exit 1, error: unknown key `nevr`; did you mean `never`?
        empty: exit 1, error: attrium.toml has no `[[require]]`, so nothing would be checked
    "#]].assert_eq(&cases.map(outcome).concat());
}

/// The first line that `verify` prints for each pattern.
fn verdicts(file: &str, source: &str, patterns: &[&str]) -> String {
    let sandbox = Sandbox::with(&[(file, source)]);
    let verdict = |pattern: &&str| {
        fs::write(sandbox.path("attrium.toml"), require(&format!("{pattern:?}"))).unwrap();
        let run = run(&sandbox, &format!("verify {file}"));
        format!("exit {}, {}\n", run.status, run.stderr.lines().next().unwrap())
    };
    patterns.iter().map(verdict).collect()
}

#[test]
fn a_closure_that_is_called_and_handed_out_stands_on_its_own() {
    let source = "\
pub fn returned() -> impl Fn(usize) -> u8 { let get = |i: usize| [1, 2][i]; get(0); get }
pub fn stored(to: &mut fn(usize) -> u8) { let get = |i: usize| [1, 2][i]; get(0); *to = get; }
";
    expect![[r#"
        exit 1, error: `k::returned::{closure#0}` may panic
        exit 1, error: `k::stored::{closure#0}` may panic
    "#]]
    .assert_eq(&verdicts("k.rs", source, &["k::r*", "k::s*"]));
}

#[test]
fn a_future_or_a_closure_without_code_is_not_proved() {
    let source = "\
pub async fn later<T: Copy>(a: &[T]) -> T { a[0] }
pub fn getter<T>(_: T) -> impl Fn(&[u8]) -> u8 { |a| a[0] }
pub fn both(a: &[u8]) -> impl Sized { (later(a), getter(0)) }
";
    expect![[r#"
        exit 1, error: `k::later` is not analysed: nothing in this build polls its future
        exit 1, error: `k::getter::{closure#0}` is not analysed: it is generic, and nothing in this build uses it
    "#]].assert_eq(&verdicts("k.rs", source, &["k::later", "k::get*"]));
}

#[test]
fn a_violation_has_its_chain_in_every_format() {
    let sandbox = Sandbox::with(&[("k.rs", SOURCE), ("attrium.toml", &require("\"k::dot\""))]);
    expect![[r#"
        $ verify k.rs
        exit 1
        --- stderr
        error: `k::dot` may panic
         --> k.rs:5:42
          |
        5 |     (0..a.len()).map(|i| /* é𝄞 */ a[i] * b[i]).sum()
          |                                          ^^^^ index out of bounds: nothing relates `i` to the length of `b`
          |
         ::: attrium.toml:3:14
          |
        3 | functions = ["k::dot"]
          |              -------- required here

        error: 1 violation in 1 function checked
        $ verify k.rs --json
        exit 1
        {"type":"violation","rule":"panics","message":"`k::dot` may panic","contract":{"line":3,"column":14},"source":{"name":"k::dot","file":"k.rs","line":4},"effect":"panics","verdict":"may","calls":[],"site":{"source":{"name":"k::dot::{closure#0}","file":"k.rs","line":5,"column":46},"code":"    (0..a.len()).map(|i| /* é𝄞 */ a[i] * b[i]).sum()","effect":"panics","verdict":"may","kind":"bounds check","through":null,"callee":"core::panicking::panic_bounds_check","message":"index out of bounds","reason":"nothing relates `i` to the length of `b`"},"inside":[],"is_guess":false,"help":null,"assumed":[]}
        {"type":"summary","passed":false,"compiled":true,"functions":1,"violations":1}
        --- stderr
        error: 1 violation in 1 function checked
    "#]].assert_eq(&session(&sandbox, &["verify k.rs", "verify k.rs --json"]));
    let sarif = run(&sandbox, "verify k.rs --format sarif");
    let log: Value = serde_json::from_str(&sarif.stdout).unwrap();
    let result = &log["runs"][0]["results"][0];
    assert_eq!(
        (sarif.status, &log["version"], &result["ruleId"]),
        (1, &"2.1.0".into(), &"panics".into())
    );
    // SARIF counts characters.
    expect![[r#"[{"physicalLocation":{"artifactLocation":{"uri":"k.rs"},"region":{"endColumn":46,"startColumn":42,"startLine":5}}}]"#]].assert_eq(&result["locations"].to_string());
}

#[test]
fn a_project_that_starts_to_panic_has_lost_a_fact() {
    let sandbox =
        Sandbox::with(&[("old/k.rs", SOURCE), ("new/k.rs", &SOURCE.replace("& 15", "& 16"))]);
    let run = run(&sandbox, "diff old/k.rs new/k.rs --fail-on-loss");
    assert!(
        run.status == 1 && run.stdout.starts_with("k::table  k.rs:1\n  - never panics "),
        "{run}"
    );
}

mod clang {
    use super::*;

    #[test]
    #[ignore = "needs clang"]
    fn a_unit_that_does_not_compile_fails_the_gate() {
        let entry = |file| format!(r#"{{"directory": ".", "file": "{file}", "command": "cc"}}"#);
        let sandbox = Sandbox::with(&[
            ("a.c", "int good(void) { return 1; }"),
            ("b.c", "int other(void) { return 2; }"),
            ("compile_commands.json", &format!("[{}, {}]", entry("a.c"), entry("b.c"))),
            ("attrium.toml", &require("\"good\"")),
        ]);
        assert_eq!(run(&sandbox, "verify").status, 0);
        fs::write(sandbox.path("b.c"), "int other(void) { return }").unwrap();
        let run = run(&sandbox, "verify --json");
        assert!(
            run.status == 1 && run.stdout.contains(r#""passed":false,"compiled":false"#),
            "{run}"
        );
    }

    #[test]
    #[ignore = "needs clang"]
    fn a_function_without_debug_information_is_not_passed_over() {
        let source = "void dsp_run(void) {}\n__attribute__((nodebug)) void dsp_stop(void) { __builtin_trap(); }\n";
        expect![[r#"
            exit 1, error: `dsp_stop` is not analysed: it has no debug information
            exit 0, note: all contracts hold for 1 function
        "#]]
        .assert_eq(&verdicts("d.c", source, &["dsp_*", "dsp_run"]));
    }
}
