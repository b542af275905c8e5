//! What a body passes to the local functions that it calls, for facts that hold of a parameter because
//! they hold at every call site.
//!
//! This reads no summary. Callers' summaries change with every callee's, so reading them would make an
//! edit to one function reach the attributes of every other.

use std::cell::LazyCell;

use attrium_ir::{CallId, Op, SymbolId, TailKind, ValueAttrs};
use rustc_hash::FxHashMap;

use super::certain::certain_accesses;
use super::permanent::permanent_bytes;
use crate::calls::Calls;
use crate::ids::{InstId, Value};
use crate::liveness::{LiveBody, Liveness};
use crate::nullness::Nullness;
use crate::pointers::StoredValues;
use crate::prepare::prepared::Prepared;
use crate::proofs::Proofs;
use crate::summary::{ParamSet, WrittenOnly, param_set};

/// What holds of one argument at all of a caller's calls to one callee.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passed {
    /// It is not null whenever these parameters of the caller are not.
    pub nonnull_given: Option<ParamSet>,
    pub dereferenceable: u32,
}

impl Passed {
    fn join(&mut self, other: Self) {
        let both = self.nonnull_given.take().zip(other.nonnull_given);
        self.nonnull_given = both.map(|(ours, theirs)| param_set(ours.into_iter().chain(theirs)));
        self.dereferenceable = self.dereferenceable.min(other.dereferenceable);
    }
}

fn passed(
    nullness: Nullness<'_>,
    inst: InstId,
    call: CallId,
    index: usize,
    param: &ValueAttrs,
) -> Passed {
    let LiveBody { prepared, body, calls, .. } = nullness.live;
    let (site, value) = (&body.calls[call], body.arguments(inst)[index]);
    if !body.type_of(value).is_pointer() {
        return Passed { nonnull_given: None, dereferenceable: 0 };
    }
    let nonnull_given = match calls.arguments(call)[index].rejects_null {
        true => Some(ParamSet::new()),
        false => nullness.nonnull_given([(value, inst)]).ok(),
    };
    // A tail callee must not touch its caller's slots, and `align` alone can make an argument poison.
    let is_out_of_reach = matches!(site.tail, TailKind::Tail | TailKind::MustTail)
        && !matches!(value, Value::Const(_));
    let written = body.argument_attrs(site)[index].flags | param.flags;
    let is_readable = !is_out_of_reach && !written.may_make_poison();
    Passed {
        nonnull_given,
        dereferenceable: if is_readable { permanent_bytes(prepared, value) } else { 0 },
    }
}

/// The entry is `None` for a callee that some call passes other arguments than it takes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PassedArguments(FxHashMap<SymbolId, Option<Box<[Passed]>>>);

impl PassedArguments {
    /// `None` if the body may make calls that it does not show.
    pub fn new(prepared: &Prepared) -> Option<Self> {
        let body = &*prepared.body;
        if prepared.has_unknown_insts {
            return None;
        }
        let calls = Calls::new(prepared, &WrittenOnly);
        let liveness = Liveness::new(prepared, &calls, &Proofs::default());
        let live = LiveBody::new(prepared, &calls, &liveness);
        let nullness = Nullness { live, stored: &StoredValues::default() };
        let own_params = LazyCell::new(|| certain_accesses(live, false));
        let mut all = Self::default();
        for inst in live.insts() {
            let (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call)) = body.insts[inst].op else {
                continue;
            };
            let Some(symbol) =
                body.operands(inst).last().and_then(|&callee| body.as_symbol(callee))
            else {
                continue;
            };
            let Some(target) = prepared.call(call).sole_target() else {
                all.0.insert(symbol, None);
                continue;
            };
            if !target.function.is_local {
                continue;
            }
            let params = &target.function.header.params;
            let Some(known) = all.0.entry(symbol).or_insert_with(|| {
                let anything =
                    Passed { nonnull_given: Some(ParamSet::new()), dereferenceable: u32::MAX };
                Some(vec![anything; params.len()].into())
            }) else {
                continue;
            };
            for (index, known) in known.iter_mut().enumerate() {
                if known.nonnull_given.is_some() || known.dereferenceable > 0 {
                    known.join(passed(nullness, inst, call, index, &params[index]));
                }
            }
        }
        let passed = all.0.values_mut().flatten().flat_map(|arguments| arguments.iter_mut());
        for needed in passed.filter_map(|passed| passed.nonnull_given.as_mut()) {
            needed.retain(|index| !own_params[*index as usize].rejects_null);
        }
        Some(all)
    }

    pub fn to(&self, callee: SymbolId) -> CallsTo<'_> {
        match self.0.get(&callee) {
            Some(Some(passed)) => CallsTo::Known(passed),
            Some(None) => CallsTo::Unknown,
            None => CallsTo::NoLiveCall,
        }
    }
}

/// What one body passes to one callee.
pub enum CallsTo<'a> {
    NoLiveCall,
    /// One entry for each parameter.
    Known(&'a [Passed]),
    Unknown,
}
