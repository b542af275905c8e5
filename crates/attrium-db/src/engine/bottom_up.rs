//! Evaluates an analysis over the call graph, callees first, and cuts salsa's dependency chain at every call.
//!
//! Left to itself, salsa validates an answer by recursing through every transitive callee: slow
//! after each edit, and a stack overflow on a long chain of calls. But the edit code knows the call
//! graph, so it signals only the functions that can reach an edited symbol. [`settled`] depends on that
//! signal alone. When it fires, the real queries are revalidated in a loop, and salsa decides as usual
//! which of them rerun.
//!
//! Invariant: if a symbol's slot is filled, so are the slots of all that it reaches.

use std::any::TypeId;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use attrium_ir::SymbolId;
use salsa::Durability;

use super::inputs::Symbol;
use super::slots::AnyFact;
use super::store::{AnyAnalysis, Db, FactKey};
use crate::components::strongly_connected;

/// A query that is run only to have its memo ready.
pub type Stage = fn(&dyn Db, Symbol);

/// An analysis whose facts flow from callees to callers. An implementation gets its storage,
/// invalidation, order and parallel schedule from the engine.
pub trait BottomUp: Sized + 'static {
    /// What a caller reads of a callee. An edit stops at the first function whose fact stays equal.
    type Fact: Eq + Send + Sync + 'static;

    /// The queries under [`analyse`](Self::analyse) that read no callee's fact. Whole-module work runs
    /// them while another thread solves a large cycle.
    const STAGES: &'static [Stage] = &[];

    /// Whether analysing one member of a cycle does the work of all. If not, they run in parallel.
    const SOLVES_CYCLES: bool = false;

    /// The fact of a function with a body. It should be a tracked function, or call one, so that it is
    /// memoised. The members of a cycle are analysed in name order, whichever was asked for.
    ///
    /// It reads callees outside the function's [cycle](Symbol::is_in_cycle_with) through [`of`](Self::of).
    /// It may read whatever the text of its function refers to, but never who mentions a symbol.
    fn analyse(db: &dyn Db, function: Symbol) -> Option<Arc<Self::Fact>>;

    /// The final fact of a function; `None` if it has no body, or [`analyse`](Self::analyse) gave none.
    fn of(db: &dyn Db, function: Symbol) -> Option<&Self::Fact> {
        fact_of::<Self>(db, function)?.value.downcast_ref()
    }

    /// The same, for keeping beyond the current revision.
    fn shared(db: &dyn Db, function: Symbol) -> Option<Arc<Self::Fact>> {
        Arc::clone(&fact_of::<Self>(db, function)?.value).downcast().ok()
    }
}

fn fact_of<A: BottomUp>(db: &dyn Db, function: Symbol) -> Option<&AnyFact> {
    let id = TypeId::of::<A>();
    let key = db.store().inputs.symbol(function.id(db)).slots.of(id).key.get_or_init(|| {
        let analysis =
            AnyAnalysis { id, analyse: |db, function| A::analyse(db, function).map(AnyFact::new) };
        FactKey::builder((function, analysis)).durability(Durability::NEVER_CHANGE).new(db)
    });
    settled(db, *key)
}

#[salsa::tracked(returns(as_ref))]
fn settled(db: &dyn Db, key: FactKey) -> Option<AnyFact> {
    let ((root, analysis), store) = (key.subject(db), db.store());
    store.inputs.settings().watch_epoch(db);
    root.watch_callees(db);
    let (state, epoch, root) = (&store.state, store.inputs.epoch, root.id(db));
    let slot = |symbol| store.inputs.symbol(symbol).slots.of(analysis.id);
    if let Some(fact) = slot(root).get(epoch) {
        return fact;
    }

    let fork = &*db.fork();
    let evaluate = |&symbol: &SymbolId| {
        state.node(symbol).has_body().then(|| (analysis.analyse)(fork, Symbol::of(fork, symbol)))?
    };
    let is_open = |symbol| !slot(symbol).is_filled(epoch);
    let edges =
        |symbol| state.node(symbol).successors.iter().copied().filter(|&next| is_open(next));
    salsa::attach_allow_change(fork, || {
        strongly_connected([root], edges, |found| {
            // Another thread may have come first.
            if !found.iter().any(|&member| is_open(member)) {
                return;
            }
            let members = state.cycle(found[0]).unwrap_or(found);
            // Cancellation may strike while evaluating, and must not leave a cycle half filled.
            let facts: Vec<_> = members.iter().map(evaluate).collect();
            members.iter().zip(facts).for_each(|(&member, fact)| slot(member).fill(epoch, fact));
        });
    });
    slot(root).get(epoch).expect("the root is in the last component")
}

/// Runs `read` for a member of the cycle that is being settled, and depends on a few signals in place of all that it
/// reads. An edit to one member of thousands then has salsa check little of the others.
///
/// `read` may read what [`BottomUp::analyse`] may, except the bodies of the other members. It also gives the functions
/// whose settled facts it has read.
pub(crate) fn apart_from_cycle<T>(
    db: &dyn Db,
    member: Symbol,
    read: impl FnOnce(&dyn Db) -> (T, Vec<SymbolId>),
) -> T {
    let (store, id) = (db.store(), member.id(db));
    store.inputs.settings().watch_epoch(db);
    member.watch_cycle(db);
    member.watch_references(db);
    store.inputs.symbol(id).are_references_watched.store(true, Ordering::Relaxed);
    let fork = &*db.fork();
    let (found, callees) = salsa::attach_allow_change(fork, || read(fork));
    // These need not be its successors: the way to one may lead through a table that is part of the cycle.
    callees.into_iter().for_each(|callee| _ = Symbol::of(db, callee).watch_callees(db));
    found
}
