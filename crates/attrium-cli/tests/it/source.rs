//! The commands on a project, in the terms of its source.

use expect_test::expect;

use crate::run::{Run, Sandbox};

/// Each command, with its exit status and output.
fn session(sandbox: &Sandbox, commands: &[&str]) -> String {
    let shown = |arguments: &&str| format!("$ {arguments}\n{}", run(sandbox, arguments));
    commands.iter().map(shown).collect()
}

fn run(sandbox: &Sandbox, arguments: &str) -> Run {
    Run::of(sandbox.command(arguments).env("ATTRIUM_CACHE_DIR", sandbox.path(".cache")))
}

#[test]
fn rust_is_answered_by_its_own_names() {
    let source = "\
pub fn table(entries: &[u8; 16], hash: usize) -> u8 {
    let slot = hash & 15;
    /* é𝄞 */ entries[slot]
}
pub fn length(bytes: &mut [u8]) -> usize { bytes.len() }
pub fn generic<T>(value: T) -> T { value }
";
    let sandbox = Sandbox::with(&[("k.rs", source)]);
    // Standard error says whether the standard library could be read, which depends on the tools at hand.
    let commands = ["attrs k.rs", "ranges k.rs", "explain k.rs table slot"];
    expect![[r#"
        k::table  k.rs:1
          reads only through its arguments and writes no memory     memory(argmem: read)
          always returns, never unwinds, and is not recursive       willreturn nounwind norecurse
          does not keep `entries`                                   captures(none)
        k::length  k.rs:5
          reads and writes no memory                                memory(none)
          always returns, never unwinds, and is not recursive       willreturn nounwind norecurse
          does not keep `bytes`                                     captures(none)
          returns `bytes.len()`                                     returned
        k::table  k.rs:1
          k.rs:3:18  /* é𝄞 */ entries[slot]
                              ^ slot in 0..=15
        k::table  k.rs:1

        `slot` in 0..=15
          k.rs:3:18  /* é𝄞 */ entries[slot]
                              ^ `slot` is read here
          k.rs:2:16  let slot = hash & 15;
                                ^ `slot` in 0..=15, as it is computed here
    "#]]
    .assert_eq(&commands.map(|it| run(&sandbox, it).stdout).concat());
    let missing = run(&sandbox, "attrs k.rs -f generic");
    assert!(
        missing.status == 2 && missing.stderr.contains("`generic` is not analysed"),
        "{missing}"
    );
}

mod clang {
    use super::*;

    const VOICE: &str = "\
struct voice { float *samples; int length; };
static struct voice *last;
void remember(struct voice *voice) { last = voice; }
void prepare(struct voice *voice) {
\tif (voice->length < 64) remember(voice);
}
int step(unsigned note) {
  unsigned degree = note % 12;
  if (degree > 11) return -1;
  return degree;
}
struct voice *recall(void) { return last; }
";

    #[test]
    #[ignore = "needs clang"]
    fn commands_speak_of_the_source() {
        let commands = [
            "attrs voice.c -f prepare -f voice.c:9",
            "attrs voice.c -f remember --json",
            "ranges voice.c",
            "ranges voice.c --json",
            "ranges voice.c --findings",
            "explain voice.c prepare voice captures",
            "explain voice.c prepare voice keeps --json",
            "explain voice.c step degree --line 10",
            "graph voice.c prepare",
            "graph voice.c prepare voice keeps",
            "graph voice.c step --cfg",
        ];
        expect![[r#"
            $ attrs voice.c -f prepare -f voice.c:9
            exit 0
            prepare  voice.c:4
              reads only through its arguments, but may write anywhere  memory(write, argmem: read, inaccessiblemem: none)
              always returns, frees nothing, and is not recursive       willreturn nofree norecurse
              does not write directly through `voice`                   readonly
              requires a non-null `voice`                               nonnull
            step  voice.c:7
              reads and writes no memory                                memory(none)
              always returns and is not recursive                       willreturn norecurse
            $ attrs voice.c -f remember --json
            exit 0
            {"function":"remember","source":{"name":"remember","file":"voice.c","line":3},"analysed":true,"attributes":["nofree","norecurse","nosync","nounwind","willreturn","memory(write, argmem: none, inaccessiblemem: none)"],"result":[],"parameters":[{"name":"voice","attributes":["nofree","noundef","readnone"]}],"facts":["reads no memory, but may write anywhere","always returns, frees nothing, and is not recursive","does not read or write through `voice`"]}
            $ ranges voice.c
            exit 0
            step  voice.c:7
              voice.c:9:7    if (degree > 11) return -1;
                                 ^ degree in 0..=11
              voice.c:10:10  return degree;
                                    ^ degree in 0..=11
            $ ranges voice.c --json
            exit 0
            {"function":"step","variable":"degree","source":{"file":"voice.c","line":9,"column":7},"min":"0","max":"11"}
            {"function":"step","variable":"degree","source":{"file":"voice.c","line":10,"column":10},"min":"0","max":"11"}
            $ ranges voice.c --findings
            exit 0
            step  voice.c:7
              voice.c:9:14  if (degree > 11) return -1;
                                       ^ always false
                                             ^ unreachable
            $ explain voice.c prepare voice captures
            exit 0
            prepare  voice.c:4

            `prepare` may keep `voice`  [not known to be captures(none)]
              voice.c:5:26  if (voice->length < 64) remember(voice);
                                                    ^ it is passed to `remember` as `voice`
              voice.c:3:43  void remember(struct voice *voice) { last = voice; }
                                                                      ^ it is stored in memory that other code can read
            $ explain voice.c prepare voice keeps --json
            exit 0
            {"function":"prepare","source":{"name":"prepare","file":"voice.c","line":4},"topic":"captures","holds":false,"verdict":"`prepare` may keep `voice`","attribute":null,"steps":[{"source":{"name":"prepare","file":"voice.c","line":5,"column":26},"code":"\tif (voice->length < 64) remember(voice);","folded":[],"message":"it is passed to `remember` as `voice`"},{"source":{"name":"remember","file":"voice.c","line":3,"column":43},"code":"void remember(struct voice *voice) { last = voice; }","folded":[],"message":"it is stored in memory that other code can read"}],"suggestion":null}
            $ explain voice.c step degree --line 10
            exit 0
            step  voice.c:7

            `degree` in 0..=11
              voice.c:10:10  return degree;
                                    ^ `degree` is read here
              voice.c:8:26   unsigned degree = note % 12;
                                                    ^ `degree` in 0..=11, as it is computed here
            $ graph voice.c prepare
            exit 0
            digraph calls {
              node [shape=box, fontname=monospace];
              edge [fontname=monospace, fontsize=10];
              rankdir=LR;
              n0 [label="prepare  voice.c:4\l  reads only through its arguments, but may write anywhere\l  always returns, frees nothing, and is not recursive\l  does not write directly through `voice`\l  requires a non-null `voice`\l"];
              n0 -> n1;
              n1 [label="remember  voice.c:3\l  reads no memory, but may write anywhere\l  always returns, frees nothing, and is not recursive\l  does not read or write through `voice`\l"];
            }
            $ graph voice.c prepare voice keeps
            exit 0
            digraph explanation {
              node [shape=box, fontname=monospace];
              edge [fontname=monospace, fontsize=10];
              n0 [label="`prepare` may keep `voice`\l", color=firebrick];
              n1 [label="prepare  voice.c:5:26\l  if (voice->length < 64) remember(voice);\l  it is passed to `remember` as `voice`\l", style=solid];
              n0 -> n1;
              n2 [label="remember  voice.c:3:43\l  void remember(struct voice *voice) { last = voice; }\l  it is stored in memory that other code can read\l", style=solid];
              n1 -> n2;
            }
            $ graph voice.c step --cfg
            exit 0
            digraph cfg {
              node [shape=box, fontname=monospace];
              edge [fontname=monospace, fontsize=10];
              graph [label="step\l", labelloc=t, fontname=monospace];
              b0 [label="voice.c:8:12  unsigned degree = note % 12;\lvoice.c:9:7  if (degree > 11) return -1;\l"];
              b0 -> b1 [label="never\l", style=dashed, color=gray50, fontcolor=gray50];
              b0 -> b2 [label=""];
              b1 [label="voice.c:9:20  if (degree > 11) return -1;\l", style=dashed, color=gray50, fontcolor=gray50];
              b1 -> b3 [label="never\l", style=dashed, color=gray50, fontcolor=gray50];
              b2 [label="voice.c:10:3  return degree;\l"];
              b2 -> b3 [label=""];
              b3 [label="voice.c:11:1  }\l"];
            }
        "#]].assert_eq(&session(&Sandbox::with(&[("voice.c", VOICE)]), &commands));
    }

    #[test]
    #[ignore = "needs clang"]
    fn mistakes_are_named() {
        let commands = [
            "explain voice.c prepar",
            "explain voice.c prepare vice",
            "explain voice.c prepare other",
            "explain voice.c prepare allocate",
            "explain voice.c prepare voice capture",
            "explain voice.c prepare voice allocates",
            "graph voice.c prepare allocates",
            "explain voice.c prepare voice throws",
            "explain voice.c prepare voice kept",
            "explain voice.c prepare keeps",
            "explain voice.c step range",
            "explain voice.c step degree --line 3",
            "diff voice.c a.ll",
        ];
        let sandbox = Sandbox::with(&[("voice.c", VOICE), ("a.ll", "")]);
        expect![[r#"
            $ explain voice.c prepar
            exit 2
            --- stderr
            error: `prepar` is not analysed: this build has no code for a function of that name; did you mean this?
              prepare  voice.c:4
            $ explain voice.c prepare vice
            exit 2
            --- stderr
            error: `vice` is no effect or attribute, and no parameter of `prepare` or variable that can be followed in it; did you mean `voice`?
            $ explain voice.c prepare other
            exit 2
            --- stderr
            error: `other` is no effect or attribute, and no parameter of `prepare` or variable that can be followed in it; it has these
              voice
            $ explain voice.c prepare allocate
            exit 2
            --- stderr
            error: `allocate` is no effect or attribute, and no parameter of `prepare` or variable that can be followed in it; did you mean `allocates`?
            $ explain voice.c prepare voice capture
            exit 2
            --- stderr
            error: `capture` is no effect or attribute; did you mean `captures`?
            $ explain voice.c prepare voice allocates
            exit 2
            --- stderr
            error: `allocates` is an effect of the whole function, so it takes no variable, value, line or block
            $ graph voice.c prepare allocates
            exit 2
            --- stderr
            error: effects are not drawn; `attrium explain voice.c prepare allocates` shows the way to one
            $ explain voice.c prepare voice throws
            exit 2
            --- stderr
            error: `nounwind` does not apply to `voice` in `prepare`
            $ explain voice.c prepare voice kept
            exit 2
            --- stderr
            error: `kept` is not `range`, `memory`, another of LLVM's attributes, or one of keeps, noescape, reads, writes, frees, throws, returns, recurses, null
            $ explain voice.c prepare keeps
            exit 2
            --- stderr
            error: `captures` does not apply to a function; name a parameter or `result` before it
            $ explain voice.c step range
            exit 2
            --- stderr
            error: name the integer variable whose range you mean
            $ explain voice.c step degree --line 3
            exit 2
            --- stderr
            error: `step` has no read of an integer `degree` on line 3
            $ diff voice.c a.ll
            exit 2
            --- stderr
            error: the versions must both be projects, or both be IR
        "#]].assert_eq(&session(&sandbox, &commands));
    }

    #[test]
    #[ignore = "needs clang"]
    fn diff_compares_two_projects() {
        let old =
            format!("\n\n{}", VOICE.replace("last = voice;", "last = 0;").replace("step", "stair"));
        let sandbox = Sandbox::with(&[("old/voice.c", &*old), ("new/voice.c", VOICE)]);
        let commands =
            ["diff old/voice.c new/voice.c --fail-on-loss", "diff old/voice.c new/voice.c --json"];
        expect![[r#"
            $ diff old/voice.c new/voice.c --fail-on-loss
            exit 1
            remember  voice.c:3
              - does not keep `voice`                                   captures(none)
            prepare  voice.c:4  (calls remember)
              - does not keep `voice`                                   captures(none)
            step  voice.c:7  (added)
            stair  voice.c:9  (removed, or no longer compiled)
            --- stderr
            note: 0 facts gained, 2 lost
            $ diff old/voice.c new/voice.c --json
            exit 0
            {"function":"remember","source":{"name":"remember","file":"voice.c","line":3},"change":"lost","position":"parameter","parameter":"voice","attribute":"captures(none)","words":"does not keep `voice`","changed_callees":[]}
            {"function":"prepare","source":{"name":"prepare","file":"voice.c","line":4},"change":"lost","position":"parameter","parameter":"voice","attribute":"captures(none)","words":"does not keep `voice`","changed_callees":["remember"]}
            {"function":"step","source":{"name":"step","file":"voice.c","line":7},"change":"added"}
            {"function":"stair","source":{"name":"stair","file":"voice.c","line":9},"change":"removed"}
            --- stderr
            note: 0 facts gained, 2 lost
        "#]].assert_eq(&session(&sandbox, &commands));
    }

    #[test]
    #[ignore = "needs clang"]
    fn snippets_survive_how_files_are_saved() {
        let source = "\u{FEFF}int f(unsigned n) { n %= 3; /* 字\x1b[2J */ return n; }\r\n";
        let sandbox = Sandbox::with(&[("é.c", source)]);
        expect![[r#"
            $ ranges é.c
            exit 0
            f  é.c:1
              é.c:1:53  int f(unsigned n) { n %= 3; /* 字�[2J */ return n; }
                                                                        ^ n in 0..=2
        "#]]
        .assert_eq(&session(&sandbox, &["ranges é.c"]));

        let source = "int g;\rint f(unsigned n) {\r\n  n %= 3;\r  return n;\r}\r";
        expect![[r#"
            $ ranges cr.c
            exit 0
            f  cr.c:2
              cr.c:4:10  return n;
                                ^ n in 0..=2
        "#]]
        .assert_eq(&session(&Sandbox::with(&[("cr.c", source)]), &["ranges cr.c"]));
    }

    #[test]
    #[ignore = "needs clang"]
    fn an_integer_result_is_explained_by_its_range() {
        let source = "\
int low(unsigned n) { return n & 7; }
int any(int n) { return n; }
float half(float x) { return x / 2; }
";
        let commands = [
            "explain r.c low result",
            "explain r.c any result",
            "explain r.c half result",
            "explain r.c half result range",
        ];
        expect![[r#"
            $ explain r.c low result
            exit 0
            low  r.c:1

            `low` returns a value in 0..=7  [range(i32 0, 8)]
              r.c:1:23  int low(unsigned n) { return n & 7; }
                                              ^ it holds of what is returned here
            $ explain r.c any result
            exit 0
            any  r.c:2

            `any` may return any value
              r.c:2:18  int any(int n) { return n; }
                                         ^ a parameter that may have any value gets here
            $ explain r.c half result
            exit 2
            --- stderr
            error: there is nothing to explain: `half` returns no integer, and no pointer that could be null
            $ explain r.c half result range
            exit 2
            --- stderr
            error: `half` returns no integer
        "#]].assert_eq(&session(&Sandbox::with(&[("r.c", source)]), &commands));
    }

    #[test]
    #[ignore = "needs clang"]
    fn explanations_use_the_words_of_the_source() {
        let source = "\
float fabsf(float), fmaxf(float, float);
float peak(float a, float b) { return fmaxf(a, fabsf(b)); }
int sum(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }
";
        let commands = ["explain m.c peak returns", "explain m.c sum returns"];
        expect![[r#"
            $ explain m.c peak returns
            exit 0
            peak  m.c:2

            `peak` always returns  [willreturn]
              m.c:2:48  float peak(float a, float b) { return fmaxf(a, fabsf(b)); }
                                                                       ^ it calls `fabsf`, whose specification promises it
                                                              ^ it calls `fmaxf`, whose specification promises it
            $ explain m.c sum returns
            exit 0
            sum  m.c:3

            `sum` always returns  [willreturn]
              m.c:3:29  int sum(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }
                                                    ^ this loop is counted, or has no side effects and so may be assumed to end
        "#]].assert_eq(&session(&Sandbox::with(&[("m.c", source)]), &commands));
    }

    #[test]
    #[ignore = "needs clang"]
    fn a_blocker_without_a_place_ends_at_its_cause() {
        let sandbox = Sandbox::with(&[("d.c", "int g(void);\nint f(void) { return g(); }\n")]);
        let run = run(&sandbox, "attrs d.c --blockers");
        assert!(run.stdout.contains("@g: only declared\n"), "{run}");
    }

    #[test]
    #[ignore = "needs clang"]
    fn a_fact_about_a_pack_holds_of_each_element() {
        let source = "\
int *kept;
void second(int *) {}
void second(int *, int *last) { kept = last; }
template <class... A> void pass(A... all) { second(all...); }
void both(int *a, int *b) { pass(a); pass(a, b); }
";
        let run = run(&Sandbox::with(&[("p.cpp", source)]), "attrs p.cpp -f pass");
        assert!(run.status == 0 && !run.stdout.contains("does not keep"), "{run}");
    }

    #[test]
    #[ignore = "needs clang"]
    fn an_instance_says_nothing_of_an_inlined_copy_for_another_type() {
        let source = "\
int *kept;
struct Drops { void take(int *) {} };
struct Keeps { void take(int *p) { kept = p; } };
template <class T> [[gnu::always_inline]] inline void give(int *p) { T().take(p); }
auto hook = &give<Drops>;
void keep(int *p) { give<Keeps>(p); }
";
        let run = run(&Sandbox::with(&[("i.cpp", source)]), "attrs i.cpp -f give");
        assert!(run.stdout.contains("nothing known"), "{run}");
    }

    #[test]
    #[ignore = "needs clang"]
    fn a_name_may_be_a_constant_in_another_unit() {
        let header =
            "static inline int get(void) {\n#ifndef WIDE\n  int n = 1;\n#endif\n  return n;\n}\n";
        let commands = r#"[{"directory": ".", "file": "a.c", "command": "cc a.c"},
                           {"directory": ".", "file": "b.c", "command": "cc -DWIDE b.c"}]"#;
        let sandbox = Sandbox::with(&[
            ("get.h", header),
            ("a.c", "#include \"get.h\"\nint a(void) { return get(); }\n"),
            ("b.c", "static const int n = 9;\n#include \"get.h\"\nint b(void) { return get(); }\n"),
            ("compile_commands.json", commands),
        ]);
        let run = run(&sandbox, "ranges . --json");
        assert!(run.status == 0 && !run.stdout.contains("get.h"), "{run}");
    }

    #[test]
    #[ignore = "needs clang"]
    fn a_pointer_that_is_written_through_by_name_is_not_const() {
        let source = "\
struct node { struct node *next; int mark; };
void mark_next(struct node *a) { a = a->next; a->mark = 1; }
void mark_never(struct node *b) { int on = 0; if (on) b->mark = 1; }
int length(struct node *c) { int n = 0; for (; c; c = c->next) n++; return n; }
";
        let run = run(&Sandbox::with(&[("n.c", source)]), "suggest n.c");
        let is_const = |name| run.stdout.contains(&format!("const-pointer {name}"));
        assert_eq!(["a", "b", "c"].map(is_const), [false, false, true], "{run}");
    }
}
