//! `explain` and `graph`.

use expect_test::{Expect, expect};

use crate::run::Sandbox;

const LIST: &str = include_str!("../../../../test-fixtures/list.ll");
const WITH_LINES: &str = r#"@kept = global ptr null
define void @keep(ptr %p) !dbg !3 {
  store ptr %p, ptr @kept, !dbg !4
  ret void
}
!2 = !DIFile(filename: "keep.c", directory: "")
!3 = distinct !DISubprogram(name: "keep", file: !2, line: 2)
!4 = !DILocation(line: 3, column: 8, scope: !3)
"#;

#[track_caller]
fn check(arguments: &str, expected: Expect) {
    let run = Sandbox::with(&[("list.ll", LIST), ("keep.ll", WITH_LINES)]).run(arguments);
    expected.assert_eq(&run.to_string());
}

#[test]
fn a_chain_is_annotated_ir() {
    check(
        "explain list.ll @checked_sum %head nocapture",
        expect![[r#"
        exit 0
        @checked_sum

        %head is not known to be captures(none)
              52 | call void @trace(ptr %head)
                 |   ; it is passed to @trace
          in @trace
              47 | call void @log_node(ptr %node)
                 |   ; it is passed to @log_node
          in @log_node
               8 | declare void @log_node(ptr)
                 |   ; @log_node is only declared, so it may capture it
          help: write `captures(none)` on parameter 1 of @log_node, if that is true of it
    "#]],
    );
}

#[test]
fn a_step_names_its_source_line() {
    check(
        "explain keep.ll @keep %p captures --json",
        expect![[r#"
        exit 0
        {"as_written":false,"function":"keep","holds":false,"steps":[{"code":"store ptr %p, ptr @kept","function":"keep","line":3,"message":"it is stored in memory that other code can read","source":"keep.c:3:8"}],"suggestion":null,"topic":"captures","verdict":"%p is not known to be captures(none)"}
    "#]],
    );
}

#[test]
fn a_value_has_its_range_and_its_equal() {
    check(
        "explain list.ll bucket %same",
        expect![[r#"
        exit 0
        @bucket

        %same in 0..=15
              34 | %same = and i32 %again, 15
                 |   ; %same in 0..=15 by `%same = and i32 %again, 15`

        %same equals %low
              34 | %same = and i32 %again, 15
                 |   ; equals %low: it repeats an operation on equal operands
              33 | %again = call i32 @value(ptr %node)
                 |   ; equals %v: it repeats a call that writes nothing, and nothing changes what it reads
    "#]],
    );
}

#[test]
fn a_question_that_would_get_another_answer_is_refused() {
    check(
        "explain list.ll @value argmemonly",
        expect![[r#"
        exit 2
        --- stderr
        error: ask about `memory` in place of `argmemonly`: the answer says how much of it holds
    "#]],
    );
    check(
        "explain list.ll @value %node dereferenceable(64)",
        expect![[r#"
        exit 2
        --- stderr
        error: ask about `dereferenceable` in place of `dereferenceable(64)`: the answer says how much of it holds
    "#]],
    );
    check(
        "explain list.ll @value captures",
        expect![[r#"
        exit 2
        --- stderr
        error: `captures` does not apply there; name a %parameter or `ret` before it
    "#]],
    );
    check(
        "explain list.ll @value %other",
        expect![[r#"
        exit 2
        --- stderr
        error: @value has no value named `%other`
    "#]],
    );
}

#[test]
fn a_graph_shows_what_an_answer_rests_on() {
    check(
        "graph list.ll @bucket nosync",
        expect![[r#"
        exit 0
        digraph explanation {
          node [shape=box, fontname=monospace];
          edge [fontname=monospace, fontsize=10];
          n0 [label="@bucket\lthe function is nosync\l", color=darkgreen];
          n0 -> n1;
          n1 [label="@value\lthe function is nosync\l  nothing in the body could defeat it\l", color=darkgreen];
        }
    "#]],
    );
}

#[test]
fn no_attribute_is_suggested_for_an_intrinsic() {
    for (callee, has_help) in [("llvm.cond.loop", false), ("llvm.future", false), ("spin", true)] {
        let text = format!(
            "declare void @{callee}(i1) define void @f(i1 %c) {{ call void @{callee}(i1 %c) ret void }}"
        );
        let run = Sandbox::with(&[("a.ll", text)]).run("explain a.ll f willreturn");
        assert_eq!((run.status, run.stdout.contains("help:")), (0, has_help), "{run}");
    }
}

#[test]
fn a_void_result_has_nothing_to_explain() {
    check(
        "explain keep.ll keep ret",
        expect![[r#"
        exit 2
        --- stderr
        error: there is nothing to explain: no attribute applies there
    "#]],
    );
}

#[test]
fn the_range_of_a_result_is_its_attribute() {
    let text = "define i8 @f(i8 %x) {\n  %low = and i8 %x, 7\n  ret i8 %low\n}";
    expect![[r#"
        exit 0
        @f

        the result has range(i8 0, 8)
               3 | ret i8 %low
                 |   ; it holds of what is returned here
    "#]]
    .assert_eq(&Sandbox::with(&[("a.ll", text)]).run("explain a.ll @f ret range").to_string());
}

#[test]
fn a_misspelled_effect_is_suggested() {
    check(
        "explain keep.ll keep panic",
        expect![[r#"
        exit 2
        --- stderr
        error: `panic` is no effect or attribute; did you mean `panics`?
    "#]],
    );
}
