//! `equivalences`, and `explain` for one.

use expect_test::{Expect, expect};

use crate::run::Sandbox;

const MODULE: &str = r#"
define void @f(i1 %c, i8 %"x\22", ptr %p, ptr %q) {
  store i8 %"x\22", ptr %p, !tbaa !3
  store i16 0, ptr %q, !tbaa !4
  %loaded = load i8, ptr %p, !tbaa !3
  %strict = add nsw i8 %"x\22", 1
  %wrapping = add i8 %loaded, 1
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i8 [ 1, %0 ], [ 2, %side ]
  %doubled = shl i8 %v, 1
  ret void
}
define void @nothing() {
  ret void
}
!0 = !{!"root"}
!1 = !{!"byte", !0, i64 0}
!2 = !{!"short", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
"#;

fn check(arguments: &str, expected: Expect) {
    expected.assert_eq(&Sandbox::with(&[("a.ll", MODULE)]).run(arguments).to_string());
}

#[test]
fn rows_for_people_and_for_programs() {
    check(
        "equivalences a.ll",
        expect![[r#"
            exit 0
            @f
              %loaded = %"x\22"  (written)
              %doubled = phi [ 2, %0 ], [ 4, %side ] in %join  (phi-of-ops)
        "#]],
    );
    check(
        "equivalences a.ll --json",
        expect![[r#"
            exit 0
            {"function":"f","value":"loaded","equals":"%\"x\\22\"","reason":"written"}
            {"function":"f","value":"doubled","phi":{"block":"join","incoming":[{"block":"0","value":"2"},{"block":"side","value":"4"}]},"reason":"phi-of-ops"}
        "#]],
    );
    check(
        "equivalences a.ll --function nothing",
        expect![[r#"
        exit 0
        --- stderr
        note: no value is known to be redundant
    "#]],
    );
}

#[test]
fn a_leader_that_may_be_poison_is_shown_on_request() {
    check(
        "equivalences a.ll --unless-poison",
        expect![[r#"
        exit 0
        @f
          %loaded = %"x\22"  (written)
          %wrapping = %strict, unless that is poison  (same-operation)
          %doubled = phi [ 2, %0 ], [ 4, %side ] in %join  (phi-of-ops)
    "#]],
    );
    check(
        "equivalences a.ll --unless-poison --json",
        expect![[r#"
        exit 0
        {"function":"f","value":"loaded","equals":"%\"x\\22\"","reason":"written"}
        {"function":"f","value":"wrapping","equals":"%strict","leader_may_be_poison":true,"reason":"same-operation"}
        {"function":"f","value":"doubled","phi":{"block":"join","incoming":[{"block":"0","value":"2"},{"block":"side","value":"4"}]},"reason":"phi-of-ops"}
    "#]],
    );
}

#[test]
fn type_tags_can_be_ignored() {
    check(
        "equivalences a.ll --ignore-tbaa",
        expect![[r#"
        exit 0
        @f
          %doubled = phi [ 2, %0 ], [ 4, %side ] in %join  (phi-of-ops)
    "#]],
    );
}

#[test]
fn an_explanation_follows_the_operands() {
    check(
        "explain a.ll @f %wrapping equivalence",
        expect![[r#"
        exit 0
        @f

        %wrapping equals %strict, unless that is poison
               7 | %wrapping = add i8 %loaded, 1
                 |   ; equals %strict: it repeats an operation on equal operands
               5 | %loaded = load i8, ptr %p
                 |   ; equals %"x\22": it reads what an earlier write left
               3 | store i8 %"x\22", ptr %p
                 |   ; this wrote what is loaded
    "#]],
    );
}
