//! `ranges`, in each of its forms.

use expect_test::{Expect, expect};

use crate::run::Sandbox;

const DIGIT: &str = include_str!("../../../../test-fixtures/ranges/digit.ll");
const ODD: &str = r#"
define void @"a\22b"(i200 range(i200 -2, 2) %"x y") { ret void }
define i8 @broken() { ret i8 }
define void @nothing(i8 %x) { ret void }
"#;

#[track_caller]
fn check(arguments: &str, expected: Expect) {
    let run = Sandbox::with(&[("digit.ll", DIGIT), ("odd.ll", ODD)]).run(arguments);
    expected.assert_eq(&format!("exit {}\n{}", run.status, run.stdout));
}

#[test]
fn lists_ranges_by_block() {
    check(
        "ranges digit.ll",
        expect![[r#"
        exit 0
        @digit
          result  -1..=9
          %yes:
            %offset     0..=9
            %value      0..=9
            %too_large  false
          %overflow: unreachable
          %done:
            %value  0..=9
    "#]],
    );
    check(
        "ranges odd.ll",
        expect![[r#"
        exit 1
        @"a\22b"
          %0:
            %"x y"  -2..=1
        @broken  (has errors)
          nothing known
        @nothing
          nothing known
    "#]],
    );
}

#[test]
fn json_has_unsigned_half_open_bounds() {
    check(
        "ranges digit.ll --json",
        expect![[r#"
        exit 0
        {"function":"digit","value":"offset","block":"yes","bits":8,"lower":"0","upper":"10"}
        {"function":"digit","value":"value","block":"yes","bits":32,"lower":"0","upper":"10"}
        {"function":"digit","value":"too_large","block":"yes","bits":1,"lower":"0","upper":"1"}
        {"function":"digit","value":"value","block":"overflow","bits":32,"empty":true}
        {"function":"digit","value":"value","block":"done","bits":32,"lower":"0","upper":"10"}
    "#]],
    );
    check(
        "ranges odd.ll --json",
        expect![[r#"
        exit 1
        {"function":"a\\22b","value":"x y","block":"0","bits":200,"lower":"1606938044258990275541962092341162602522202993782792835301374","upper":"2"}
    "#]],
    );
}

#[test]
fn findings_have_their_lines() {
    check(
        "ranges digit.ll --findings",
        expect![[r#"
        exit 0
        digit.ll:8: %too_large in @digit is always false
        digit.ll:10: %overflow in @digit is unreachable
    "#]],
    );
    check(
        "ranges digit.ll --findings --json",
        expect![[r#"
        exit 0
        {"function":"digit","value":"too_large","line":8,"finding":"always false"}
        {"function":"digit","block":"overflow","line":10,"finding":"unreachable"}
    "#]],
    );
}
