//! Evaluates an analysis over the call graph, callees first, and cuts salsa's dependency chain at every call.
//!
//! Left to itself, salsa validates an answer by recursing through every transitive callee: slow
//! after each edit, and a stack overflow on a long chain of calls. But the edit code knows the call
//! graph, so it signals only the functions that can reach an edited symbol. [`settled`] depends on that
//! signal alone. When it fires, the real queries are revalidated in a loop, and salsa decides as usual
//! which of them rerun. A function that the edit did not touch, and whose callees' facts came out equal,
//! keeps its own without even that.
//!
//! Invariant: if a symbol's slot is settled, so are the slots of all that it reaches.

use std::any::TypeId;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use attrium_ir::{SymbolId, strongly_connected};
use salsa::Durability;
use smallvec::SmallVec;

use super::inputs::Symbol;
use super::slots::{AnyFact, Slot};
use super::store::{AnyAnalysis, Db, FactKey, Store, Upstream};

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

    /// With `Some`, the functions above an equal fact are not visited by salsa. It promises that `analyse`:
    ///
    /// - reads no body but its function's and those of direct callees, and nothing that only a callee mentions;
    /// - reads no callee's facts but those of this analysis and of the listed ones;
    /// - reads none of its own facts inside the cycle, unless it solves cycles.
    const UPSTREAM: Option<&'static [Upstream]> = None;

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

impl Upstream {
    pub const fn of<A: BottomUp>() -> Self {
        Self(
            &const {
                AnyAnalysis {
                    id: TypeId::of::<A>(),
                    analyse: |db, function| A::analyse(db, function).map(AnyFact::new),
                    solves_cycles: A::SOLVES_CYCLES,
                    upstream: A::UPSTREAM,
                }
            },
        )
    }
}

fn fact_of<A: BottomUp>(db: &dyn Db, function: Symbol) -> Option<&AnyFact> {
    let Upstream(analysis) = Upstream::of::<A>();
    let key = slot(db.store(), function.id(db), analysis).key.get_or_init(|| {
        FactKey::builder((function, analysis)).durability(Durability::NEVER_CHANGE).new(db)
    });
    settled(db, *key)
}

fn slot<'db>(store: &'db Store, symbol: SymbolId, analysis: &AnyAnalysis) -> &'db Slot<FactKey> {
    store.inputs.symbol(symbol).slots.of(analysis.id)
}

#[salsa::tracked(returns(as_ref))]
fn settled(db: &dyn Db, key: FactKey) -> Option<AnyFact> {
    let ((root, analysis), store) = (key.subject(db), db.store());
    store.inputs.settings().watch_epoch(db);
    root.watch_callees(db);
    let (root, now) = (root.id(db), store.inputs.now);
    let slot = slot(store, root, analysis);
    slot.get(now).unwrap_or_else(|| {
        let fork = &*db.fork();
        salsa::attach_allow_change(fork, || settle(fork, root, analysis));
        slot.get(now).expect("the root is in the last component")
    })
}

/// Settles `root` and all that it reaches.
fn settle(db: &dyn Db, root: SymbolId, analysis: &AnyAnalysis) {
    let store = db.store();
    let (state, now) = (&store.state, store.inputs.now);
    let slot = |symbol| slot(store, symbol, analysis);
    let is_open = |symbol| !slot(symbol).is_settled(now);
    if !is_open(root) {
        return;
    }
    analysis.upstream.into_iter().flatten().for_each(|other| settle(db, root, other.0));
    let evaluate = |symbol| {
        state.node(symbol).has_body().then(|| (analysis.analyse)(db, Symbol::of(db, symbol)))
    };
    let edges =
        |symbol| state.node(symbol).successors.iter().copied().filter(|&next| is_open(next));
    strongly_connected([root], edges, |found| {
        // Another thread may have come first.
        if !found.iter().any(|&member| is_open(member)) {
            return;
        }
        let members = state.cycle(found[0]).unwrap_or(found);
        let holds = |&member: &SymbolId| still_holds(store, member, analysis);
        let (held, open): (SmallVec<[_; 1]>, SmallVec<[_; 1]>) = match analysis.solves_cycles {
            true if members.iter().all(holds) => (members.into(), SmallVec::new()),
            true => (SmallVec::new(), members.into()),
            false => members.iter().copied().partition(holds),
        };
        // Cancellation may strike while evaluating, and must not leave a cycle half settled.
        let facts: SmallVec<[_; 1]> = open.iter().copied().map(evaluate).collect();
        for (member, fact) in open.into_iter().zip(facts) {
            match fact {
                Some(fact) => slot(member).fill(fact, now),
                None => slot(member).fill_without_body(now),
            }
        }
        held.into_iter().for_each(|member| slot(member).confirm(now));
    });
}

/// Whether all that an unsettled fact rests on is as it was. An edit forgets the facts of the functions that read what
/// it changed, so such a callee counts as changed, and that covers a read of its body.
fn still_holds(store: &Store, function: SymbolId, analysis: &AnyAnalysis) -> bool {
    let (state, now) = (&store.state, store.inputs.now);
    let round = slot(store, function, analysis).last_settled_in(now);
    let Some((upstream, round)) = analysis.upstream.zip(round) else { return false };
    let has_body = |symbol| state.node(symbol).has_body();
    state.node(function).successors.iter().all(|&callee| {
        // Only a callee in the same cycle is unsettled. Either all members hold or fall together, or one body does not
        // read another's fact. But a table or a link stands for all that is behind it, which may yet change.
        let may_be_unsettled = analysis.solves_cycles || has_body(function) && has_body(callee);
        let slot = |analysis| slot(store, callee, analysis);
        slot(analysis).is_same_since(round, !may_be_unsettled, now)
            && upstream.iter().all(|other| slot(other.0).is_same_since(round, true, now))
    })
}

/// Runs `read` for a member of the cycle that is being settled, and depends on a few signals in place of all that it
/// reads. An edit to one member of thousands then has salsa check little of the others.
///
/// `read` may read what [`BottomUp::analyse`] of an analysis without others upstream may, except the bodies of the
/// other members. It also gives the functions outside the cycle whose facts or bodies it has read.
pub(crate) fn apart_from_cycle<A: BottomUp, T>(
    db: &dyn Db,
    member: Symbol,
    read: impl FnOnce(&dyn Db) -> (T, Vec<SymbolId>),
) -> T {
    let store = db.store();
    let watch_references = |function: Symbol| {
        function.watch_references(db);
        store.inputs.symbol(function.id(db)).are_references_watched.store(true, Ordering::Relaxed);
    };
    store.inputs.settings().watch_epoch(db);
    member.watch_cycle(db);
    watch_references(member);
    let fork = &*db.fork();
    let (found, callees) = salsa::attach_allow_change(fork, || read(fork));
    // These need not be its successors: the way to one may lead through a table that is part of the cycle.
    for callee in callees.into_iter().map(|it| Symbol::of(db, it)) {
        watch_references(callee);
        fact_of::<A>(db, callee);
    }
    found
}
