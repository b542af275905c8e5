//! Value equivalences: optimistic value numbering over a memory SSA, with phi-of-ops.
//!
//! ```text
//! solver                    visits blocks until nothing changes; its assumptions live in `tracked`
//!   evaluate, phis, loads   the number of one instruction
//!   terms, simplify         what numbers stand for; they never change
//! leaders                   turns the final numbers into answers
//!   poison, undef, picks    where a leader and its value may still differ
//! ```

mod accesses;
mod answers;
mod conditions;
mod evaluate;
mod leaders;
mod loads;
mod memory;
mod passed_on;
mod phis;
mod picks;
mod poison;
mod promises;
mod simplify;
mod solver;
mod terms;
mod tracked;
mod undef;

pub use self::accesses::{Accesses, Interference, Region, Touch};
pub use self::answers::{Equivalence, Leader, Operand, Reason};
use self::solver::Solver;
use crate::memory::{Aliasing, Inputs};

/// The function's redundant instructions, in the order of the text.
pub fn find(inputs: Inputs<'_>) -> Box<[Equivalence]> {
    let order = inputs.prepared.order();
    let aliasing = Aliasing::new(inputs, &order);
    let mut solver = Solver::new(&aliasing);
    if !solver.solve() {
        return Box::default();
    }
    debug_assert!(solver.is_stable(), "one more pass changed a number");
    leaders::equivalences(&mut solver).into()
}
