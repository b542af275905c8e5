//! Value ranges, from IR to text.

mod calls;
mod conditions;
mod loops;
mod queries;

use attrium::{Database, Function, Module, Point};
use expect_test::Expect;

use crate::support::load;

fn function(db: &Database, module: Module, name: &str) -> Function {
    db.function(module, name).unwrap().unwrap()
}

/// Answers questions of the form `value` or `value@block` about `@f`.
fn answers(db: &Database, module: Module, questions: &str) -> String {
    let f = function(db, module, "f");
    let answer = |question: &str| {
        let (value, block) = question
            .split_once('@')
            .map_or((question, None), |(value, block)| (value, Some(block)));
        let point = block
            .map_or(Point::Definition, |block| Point::Block(db.block(f, block).unwrap().unwrap()));
        format!(
            "{question}: {}\n",
            db.constraint(db.value(f, value).unwrap().unwrap(), point).unwrap()
        )
    };
    questions.split(' ').map(answer).collect()
}

#[track_caller]
fn check(ir: &str, questions: &str, expected: Expect) {
    let (db, module) = load(ir);
    expected.assert_eq(&answers(&db, module, questions));
}
