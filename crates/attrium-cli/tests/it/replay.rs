//! `attrium replay`.

use expect_test::expect;

use crate::run::Sandbox;

const RECORDING: &str = r#"attrium-recording 1
open a.ll
| define void @f(ptr %p) {
|   ret void
| }
replace "ret" with "store ptr null, ptr @g\n  ret"
diagnostics
undo
"#;

fn replay(more: &str) -> String {
    Sandbox::with(&[("a.rec", [RECORDING, more].concat())]).run("replay --verify a.rec").to_string()
}

#[test]
fn each_step_shows_what_changed_and_what_reran() {
    expect![[r#"
        exit 0
        2: open a.ll
          + @f: nofree norecurse nosync nounwind willreturn memory(none)
          + @f parameter 0: nofree readnone captures(none)
          reran @f
        6: replace "ret" with "store ptr null, ptr @g\n  ret"
          - @f: nofree norecurse nosync nounwind willreturn memory(none)
          - @f parameter 0: nofree readnone captures(none)
          + 2:23: error: `@g` is not defined
          reran @f
          diagnostics
            2:23: error: `@g` is not defined
        8: undo
          - 2:23: error: `@g` is not defined
          + @f: nofree norecurse nosync nounwind willreturn memory(none)
          + @f parameter 0: nofree readnone captures(none)
          reran @f
        --- stderr
        note: 3 steps verified, 0 failures
    "#]]
    .assert_eq(&replay(""));
}

#[test]
fn a_wrong_expectation_fails_and_a_wrong_command_is_a_usage_error() {
    let failed = replay("attrs @f\n+ noreturn\n");
    assert!(
        failed.starts_with("exit 1") && failed.contains("a.rec:9: expected \"noreturn\""),
        "{failed}"
    );
    let refused = replay("remove @g\n");
    assert!(
        refused.starts_with("exit 2") && refused.contains("a.rec:9: there is no function @g"),
        "{refused}"
    );
}
