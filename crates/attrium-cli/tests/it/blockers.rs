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
    expect![[""]].assert_eq(&sandbox.run("attrs a.ll --blockers").to_string());
    expect![[""]].assert_eq(&sandbox.run("attrs a.ll --blockers --json -f logs").to_string());
}

#[test]
fn a_fact_that_the_code_defeats_has_no_blocker() {
    let run = Sandbox::with(&[("a.ll", TEXT)]).run("attrs a.ll --blockers -f install");
    assert_eq!(run.stdout, "0 blockers in 1 definition\n");
}
