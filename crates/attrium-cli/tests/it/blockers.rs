//! `attrs --blockers`.

use expect_test::expect;

use crate::run::Sandbox;

const TEXT: &str = "\
declare void @log(ptr) nounwind willreturn nosync nocallback
define void @quiet(ptr %p) {
  ret void
}
define void @install(ptr %object) {
  store ptr @quiet, ptr %object
  ret void
}
define void @logs(ptr %p) {
  call void @log(ptr %p)
  ret void
}
define void @logs_too(ptr %p) {
  call void @logs(ptr %p)
  ret void
}
define void @notifies(ptr %object) {
  %hook = load ptr, ptr %object
  call void %hook(ptr null)
  ret void
}
";

#[test]
fn causes_are_ranked_by_the_facts_that_they_cost() {
    let sandbox = Sandbox::with(&[("a.ll", TEXT)]);
    expect![[r#"
        exit 0
        2 blockers in 5 definitions
          facts  alone  cause
             10     10  @log: only declared  a.ll:1
                          if true: declare void @log(ptr captures(none) nofree readonly) memory(read, argmem: readwrite) nofree
              6      6  @notifies: a call with an unknown target  a.ll:19
                          at: call void %hook(ptr null)
                          likely: @quiet
                          help: list its targets in `!callees`, or write what is true of them on the call
    "#]].assert_eq(&sandbox.run("attrs a.ll --blockers").to_string());
    expect![[r#"
        exit 0
        {"kind":"declaration","code":"declare void @log(ptr) nounwind willreturn nosync nocallback","function":"log","line":1,"message":"only declared","source":null,"facts":5,"sole_facts":5,"remedy":"link its definition, or declare what is true of it","assumption":"declare void @log(ptr captures(none) nofree readonly) memory(read, argmem: readwrite) nofree","likely_targets":[]}
    "#]].assert_eq(&sandbox.run("attrs a.ll --blockers --json -f logs").to_string());
}

#[test]
fn a_fact_that_the_code_defeats_has_no_blocker() {
    let run = Sandbox::with(&[("a.ll", TEXT)]).run("attrs a.ll --blockers -f install");
    assert_eq!(run.stdout, "0 blockers in 1 definition\n");
}
