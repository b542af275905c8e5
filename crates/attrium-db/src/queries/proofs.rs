//! The value facts that the attributes of one body go by. They are asked for only where they could matter, and know
//! nothing of the body's own cycle, whose summaries rest on them.

use std::sync::{Arc, LazyLock};

use attrium_analysis::equivalences::find;
use attrium_analysis::globals::PrivateGlobals;
use attrium_analysis::ranges::{self, Premises, RangeSources, Returned};
use attrium_analysis::{
    CallRoles, Calls, Doubts, Inputs, Prepared, Proofs, Summaries, Summary, Symbols,
};
use attrium_ir::SymbolId;

use super::bodies::if_valid;
use super::prepare::prepared;
use super::recursion::Recursion;
use super::symbols::ModuleSymbols;
use super::tags::access_tags;
use crate::engine::{Db, Symbol};

/// A callee of more instructions than this is not solved for the sake of an attribute.
const SMALL_BODY: usize = 64;

/// The final summary of a function.
pub(super) type Settled = fn(&dyn Db, Symbol) -> Option<&Summary>;

/// The callees outside the cycle of `caller`.
struct Outside<'db> {
    db: &'db dyn Db,
    recursion: Recursion<'db>,
    symbols: ModuleSymbols<'db>,
    settled: Settled,
    /// How many calls down the results of small callees are followed.
    depth: u32,
}

impl<'db> Outside<'db> {
    fn new(db: &'db dyn Db, caller: Symbol, settled: Settled, depth: u32) -> Self {
        let (recursion, symbols) = (Recursion::of(db, caller), ModuleSymbols::around(db, caller));
        Self { db, recursion, symbols, settled, depth }
    }

    fn callee(&self, callee: SymbolId) -> Option<Symbol> {
        (!self.recursion.includes(callee)).then(|| Symbol::of(self.db, callee))
    }

    fn premises<'a>(&'a self, function: &'a Prepared, calls: &'a Calls) -> Premises<'a> {
        Premises { function, calls, sources: self, arguments: &[], globals: PrivateGlobals::NONE }
    }
}

impl Summaries for Outside<'_> {
    fn summary(&self, callee: SymbolId) -> Option<&Summary> {
        (self.settled)(self.db, self.callee(callee)?)
    }

    fn is_in_cycle(&self, _: SymbolId) -> bool {
        false
    }
}

impl RangeSources for Outside<'_> {
    fn returned(&self, callee: SymbolId) -> Option<Arc<Returned>> {
        self.callee(callee)
            .filter(|_| self.depth > 0)
            .and_then(|callee| small_result(self.db, callee))
    }

    fn symbols(&self) -> &dyn Symbols {
        &self.symbols
    }
}

/// It keeps a large body that has been evicted from being parsed again.
#[salsa::tracked(returns(copy))]
pub(super) fn has_small_result(db: &dyn Db, function: Symbol) -> bool {
    if_valid(db, function, prepared).is_some_and(|it| {
        it.body.insts.len() <= SMALL_BODY && ranges::has_ranges(&it.body.header.ty.result)
    })
}

/// What a small function returns, with nothing known of its callees but what is written on them.
#[salsa::tracked(returns(clone))]
pub(super) fn small_result(db: &dyn Db, function: Symbol) -> Option<Arc<Returned>> {
    let prepared = has_small_result(db, function).then(|| prepared(db, function))??;
    let alone = Outside::new(db, function, |_, _| None, 0);
    let calls = Calls::new(prepared, &alone);
    ranges::solve_roughly(alone.premises(prepared, &calls))
        .for_callers(prepared, &calls)
        .map(Arc::new)
}

/// `None` if there are none, as for most functions.
pub(super) fn find_proofs(db: &dyn Db, function: Symbol, settled: Settled) -> Option<Box<Proofs>> {
    let (prepared, outside) = (prepared(db, function)?, Outside::new(db, function, settled, 1));
    let Doubts { calls, may_not_end } = Doubts::of(prepared, function.id(db), &outside)?;
    let (roles, tags) = (&CallRoles::new(prepared, &calls), access_tags(db, function));
    let inputs = Inputs {
        prepared,
        calls: roles,
        tags,
        symbols: &outside.symbols,
        globals: PrivateGlobals::NONE,
    };
    let proofs = ranges::solve(outside.premises(prepared, &calls), &find(inputs)).proofs(
        prepared,
        function.id(db),
        may_not_end,
    );
    (proofs != Proofs::default()).then(|| Box::new(proofs))
}

pub(super) fn or_none(proofs: Option<&Proofs>) -> &Proofs {
    static NONE: LazyLock<Proofs> = LazyLock::new(Proofs::default);
    proofs.unwrap_or(&NONE)
}
