//! Whether two pointers are one pointer moved by different amounts, so that relating them tells nothing of its address.

use attrium_domain::Usage;
use attrium_ir::{InstFlags, Op};
use smallvec::{SmallVec, smallvec};

use super::stored::StoredValues;
use crate::ids::{Address, InstId, Value};
use crate::liveness::LiveBody;
use crate::nullness::Nullness;
use crate::summary::ObjectKinds;

/// How many values the search for a pointer's source visits.
const MAX_VISITED: usize = 24;

/// Whether, just before `at`, both are the same value moved by `inbounds` steps, which cannot wrap.
pub(super) fn are_in_one_object(live: LiveBody<'_>, pointers: [Value; 2], at: InstId) -> bool {
    // A source dominates all that is derived from it, so both see the same run of it, unless control can jump back.
    if live.prepared.has_hidden_edges || pointers.iter().any(|it| matches!(it, Value::Const(_))) {
        return false;
    }
    let [first, second] =
        pointers.map(|it| Address::of(live.body, it)).map(|it| it.inbounds.then_some(it.base));
    let (Some(first), Some(second)) = (first, second) else { return false };
    let comes_from = |pointer, source| sole_source(live, pointer, Some(source), at) == Some(source);
    comes_from(first, second)
        || comes_from(second, first)
        || sole_source(live, first, None, at).is_some_and(|source| comes_from(second, source))
}

/// The one value from which `pointer` is derived on every path. The search does not look behind `end`.
fn sole_source(
    live: LiveBody<'_>,
    pointer: Value,
    end: Option<Value>,
    at: InstId,
) -> Option<Value> {
    let (mut found, mut next, mut source): (SmallVec<[Value; 8]>, _, _) =
        (smallvec![pointer], 0, None);
    while let Some(&value) = found.get(next) {
        next += 1;
        let earlier = match (value, live.body.definition(value)) {
            _ if Some(value) == end => None,
            (_, Some((Op::Phi | Op::Copy, operands))) => Some(operands),
            (_, Some((Op::Select, operands))) => Some(&operands[1..]),
            (Value::Inst(inst), Some((Op::Gep(_), operands))) => {
                live.body.insts[inst].flags.contains(InstFlags::INBOUNDS).then(|| &operands[..1])
            }
            (Value::Inst(call), Some((Op::Call(_), operands))) => {
                let is_found =
                    || Nullness { live, stored: &StoredValues::default() }.is_nonnull(value, at);
                // Only its own test shows that the run of the call which `at` sees gave no null.
                searched_argument(live, call)
                    .filter(|_| value == pointer && is_found())
                    .map(|it| &operands[it..=it])
            }
            _ => None,
        };
        match earlier {
            Some(earlier) if earlier.len() + found.len() > MAX_VISITED => return None,
            Some(earlier) => {
                for &it in earlier {
                    found.extend((!found.contains(&it)).then_some(it));
                }
            }
            None if source.replace(value).is_some() => return None,
            None => {}
        }
    }
    source.filter(|it| !matches!(it, Value::Const(_)))
}

/// For a library function such as `strchr`, the argument into whose object the result points unless it is null.
fn searched_argument(live: LiveBody<'_>, call: InstId) -> Option<usize> {
    let (id, facts) = (live.body.insts[call].op.call()?, live.call(call)?);
    let is_library = live.prepared.call(id).sole_target()?.function.builtin.is_some();
    facts.result.as_ref().filter(|it| is_library && it.origins == ObjectKinds::ARGUMENT)?;
    let mut returned =
        (0..).zip(live.arguments(call)).filter(|it| it.1.usage.own.contains(Usage::RETURNED));
    Some(returned.next()?.0).filter(|_| returned.next().is_none())
}
