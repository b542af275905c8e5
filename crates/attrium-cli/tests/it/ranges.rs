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
    check("ranges digit.ll", expect![""]);
    check("ranges odd.ll", expect![""]);
}

#[test]
fn json_has_unsigned_half_open_bounds() {
    check("ranges digit.ll --json", expect![""]);
    check("ranges odd.ll --json", expect![""]);
}

#[test]
fn findings_have_their_lines() {
    check("ranges digit.ll --findings", expect![""]);
    check("ranges digit.ll --findings --json", expect![""]);
}
