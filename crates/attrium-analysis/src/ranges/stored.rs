//! What a private global can hold: its initializer, and whatever is stored to it.

use std::collections::BTreeMap;

use attrium_domain::WrappedRange;
use attrium_ir::{Const, Op, SymbolId, Type};

use super::solution::{Ranges, tracked_bits};
use super::solver::truth;
use super::steps::Steps;
use crate::globals::sees_a_stored_value;
use crate::ids::Value;
use crate::prepare::prepared::Prepared;

/// How often the stores that build on the old value are applied before that value counts as unknown.
const MAX_ROUNDS: usize = 8;

/// One store to a global.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stored {
    /// With nothing known of any global.
    range: Option<WrappedRange>,
    /// How the value comes from one that the same global held.
    update: Option<Steps>,
}

impl Ranges {
    /// The stores that can run, by the global whose start they write.
    pub fn stored(&self, function: &Prepared) -> BTreeMap<SymbolId, Vec<Stored>> {
        let (body, mut all) = (&*function.body, BTreeMap::<_, Vec<_>>::new());
        for (inst, data) in body.insts.iter().filter(|&(inst, _)| self.before[inst].is_reachable())
        {
            let (Op::Store { .. }, &[value, address]) = (data.op, body.operands(inst)) else {
                continue;
            };
            let Some(symbol) = body.as_symbol(address) else { continue };
            let is_old_value = |it| match (it, body.definition(it)) {
                (Value::Inst(load), Some((Op::Load { .. }, &[from]))) => {
                    body.as_symbol(from) == Some(symbol) && sees_a_stored_value(body, load)
                }
                _ => false,
            };
            let update = self
                .derivation(body, (value, self.before[inst]), &is_old_value)
                .map(|found| found.1);
            all.entry(symbol)
                .or_default()
                .push(Stored { range: self.lookup(self.before[inst], value).cloned(), update });
        }
        all
    }
}

/// The range of a global that starts as `first`, and that only these stores write. `None` if that is any value.
pub fn global_range(ty: &Type, first: &Const, stores: &[&Stored]) -> Option<WrappedRange> {
    let bits = tracked_bits(ty)?;
    let mut held = match first {
        Const::Int(int) => WrappedRange::constant(int.clone()),
        Const::Null => truth(false),
        _ => return None,
    };
    for round in 0.. {
        let stored = stores.iter().map(|Stored { range, update }| {
            let updated = update
                .as_ref()
                .filter(|_| round < MAX_ROUNDS)
                .and_then(|steps| steps.apply(held.clone()));
            range
                .as_ref()
                .map(|range| updated.map_or_else(|| range.clone(), |it| it.intersect(range)))
        });
        let stored = WrappedRange::hull(bits, stored.collect::<Option<Vec<_>>>()?);
        if held.contains_range(&stored) {
            break;
        }
        held = held.union(&stored);
    }
    Some(held).filter(|range| !range.is_full())
}
