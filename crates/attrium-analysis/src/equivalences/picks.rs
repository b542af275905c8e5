//! Whether the numbering has taken two results to be equal that each operation picks for itself.

use attrium_ir::{CastOp, Op};
use rustc_hash::FxHashSet;

use super::answers::Reason;
use super::solver::{Finding, Solver};
use super::terms::{Kind, Number};
use crate::nan::{may_hold_float, shows_nan_bits, stores_float};
use crate::prepare::targets::Target;

/// Whether two instructions have one number although each may pick its own result: calls of code that is out of sight,
/// or NaNs whose bits are looked at twice. A branch on such a result is defined, so any number may rest on that.
pub(super) fn merges_picks(solver: &Solver<'_>) -> bool {
    let (body, terms, mut numbers) = (solver.body, &solver.terms, FxHashSet::default());
    let (mut merges_floats, mut repeats_a_look) = (false, false);
    // The number of the float behind each cast, and the float itself if the cast is an instruction.
    let mut casts = Vec::new();
    // Other numbers stand for one pick, or for none.
    let may_be_shared = |number| {
        !matches!(
            terms.kind(number),
            Kind::Load { .. }
                | Kind::Opaque(_)
                | Kind::Literal(_)
                | Kind::Cast(CastOp::SiToFp | CastOp::UiToFp)
        )
    };
    for (inst, data) in body.insts.iter() {
        let Finding { plain: number, rule, .. } = solver.findings[inst];
        match (data.op.call(), terms.kind(number)) {
            _ if number == Number::NONE => {}
            (Some(call), Kind::Call { .. }) => {
                let is_seen = |it: &Target| it.definition.is_some() || it.function.is_known;
                let is_repeated = !numbers.insert(number);
                if is_repeated && !solver.prepared.call(call).sole_target().is_some_and(is_seen) {
                    return true;
                }
                merges_floats |= is_repeated && may_hold_float(&data.ty);
                repeats_a_look |= is_repeated && shows_nan_bits(solver.prepared, inst);
            }
            (None, _) if shows_nan_bits(solver.prepared, inst) => {
                let float = body.operands(inst)[0];
                casts.push((solver.settled_number(float), Some(float)));
            }
            // A load of what was stored as a float.
            (_, Kind::Cast(CastOp::BitCast)) => {
                let source = terms.term(number).operands[0];
                let is_float = may_hold_float(&terms.type_of(terms.ty(source)));
                casts.extend((data.op != Op::Copy && is_float).then_some((source, None)));
            }
            // An operation on a phi is taken to be the same operation on each edge.
            _ if matches!(data.op, Op::Binary(_) | Op::Cast(_)) && may_hold_float(&data.ty) => {
                merges_floats |= !numbers.insert(number)
                    || rule == Reason::PhiOfOps
                    || solver.merge_of(number).is_some();
            }
            _ => {}
        }
    }
    casts.retain(|it| may_be_shared(it.0));
    // On an edge, a cast may stand for another one, or for a load of what a store left.
    let has_twin = |(number, float)| {
        let stores =
            body.insts.iter().map(|it| it.0).filter(|&it| stores_float(solver.prepared, it));
        stores
            .map(|it| body.operands(it)[0])
            .any(|it| Some(it) != float && solver.settled_number(it) == number)
    };
    merges_floats && (repeats_a_look || casts.len() > 1 || casts.into_iter().any(has_twin))
}
