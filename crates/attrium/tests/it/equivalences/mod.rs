//! Value equivalences. A debug build also checks that one more pass changes no number.

mod calls;
mod conditions;
mod memory;
mod phis;
mod poison;
mod queries;
mod values;

use std::fmt::Write;

use attrium::{Module, Snapshot};
use expect_test::Expect;

use crate::support::load;

fn report(db: &Snapshot, module: Module) -> String {
    let mut text = String::new();
    for function in db.functions(module).unwrap() {
        for found in db.equivalences(function).unwrap() {
            let name = db.function_name(function).unwrap();
            let value = db.value_name(found.value).unwrap();
            let leader = db.leader_text(&found.leader).unwrap();
            let caveat = if found.leader_may_be_poison { ", may be poison" } else { "" };
            writeln!(text, "{name} {value} = {leader} ({}{caveat})", found.reason.keyword())
                .unwrap();
        }
    }
    text
}

/// Values whose names start with `other` must not be found redundant.
#[track_caller]
fn check(ir: &str, expected: Expect) {
    let (db, module) = load(ir);
    let text = report(&db, module);
    let is_wrong =
        |line: &&str| line.split(' ').nth(1).is_some_and(|name| name.starts_with("%other"));
    assert_eq!(text.lines().find(is_wrong), None);
    expected.assert_eq(&text);
}
