//! Where each value is used in the body as written.

use attrium_ir::{Use, UseLists, Value};

use super::bodies::body;
use crate::engine::{Db, Symbol};

/// The uses of all of a function's values; `None` for a declaration or a broken function. Whole-function
/// output reads this, and so makes no memo for each value.
#[salsa::tracked(returns(as_ref))]
pub fn use_lists(db: &dyn Db, function: Symbol) -> Option<UseLists> {
    body(db, function).map(|body| UseLists::new(body))
}

/// The uses of one value, in the order of the text. Its reader does not rerun when another value's change.
#[salsa::tracked(returns(deref))]
pub fn uses(db: &dyn Db, function: Symbol, value: Value) -> Box<[Use]> {
    // Salsa checks an old key against a new body, which may no longer have the value.
    let has_value = body(db, function).is_some_and(|body| match value {
        Value::Param(index) => (index as usize) < body.header.params.len(),
        _ => body.local_index(value).is_some_and(|index| index < body.local_count()),
    });
    let lists = use_lists(db, function).filter(|_| has_value);
    lists.map(|lists| lists.of(value).into()).unwrap_or_default()
}
