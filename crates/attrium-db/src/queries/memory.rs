//! The questions about memory.

use attrium_analysis::equivalences::{Accesses, Interference, Region, Touch};
use attrium_analysis::{Alias, Inputs};
use attrium_ir::{Body, InstId};

use super::bodies::body;
use super::numbering::with_inputs;
use crate::engine::{Db, Symbol};

#[salsa::tracked(returns(as_ref), no_eq)]
pub(super) fn accesses(db: &dyn Db, function: Symbol) -> Option<Accesses> {
    with_inputs(db, function, Accesses::new)
}

fn ask<T>(
    db: &dyn Db,
    function: Symbol,
    ask: impl FnOnce(&Accesses, Inputs<'_>, &Body) -> Option<T>,
) -> Option<T> {
    let (accesses, written) = (accesses(db, function)?, body(db, function)?);
    with_inputs(db, function, |inputs| ask(accesses, inputs, written))?
}

#[salsa::tracked(returns(copy))]
pub fn alias(db: &dyn Db, function: Symbol, regions: [Region; 2]) -> Option<Alias> {
    ask(db, function, |accesses, inputs, written| accesses.alias(inputs, written, regions))
}

/// Whether `call` may read the region, and whether it may write it.
#[salsa::tracked(returns(copy))]
pub fn touches(db: &dyn Db, function: Symbol, call: InstId, region: Region) -> Option<[Touch; 2]> {
    ask(db, function, |accesses, inputs, written| accesses.touches(inputs, written, call, region))
}

#[salsa::tracked(returns(copy))]
pub fn interference(db: &dyn Db, function: Symbol, load: InstId) -> Option<Interference> {
    ask(db, function, |accesses, inputs, written| accesses.interference(inputs, written, load))
}
