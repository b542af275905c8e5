//! Every binary operation on every pair of 3-bit ranges, forwards and backwards.

use attrium_ir::domain::{Int, WrappedRange};
use attrium_ir::{BinaryOp, InstFlags};

const BITS: u32 = 3;

fn values() -> impl Iterator<Item = Int> + Clone {
    (0..1 << BITS).map(|value| Int::new(BITS, value))
}

fn ranges() -> Vec<WrappedRange> {
    let ending =
        |first: Int| values().map(move |last| WrappedRange::inclusive(first.clone(), last));
    values().flat_map(ending).collect()
}

fn operations() -> Vec<(BinaryOp, InstFlags)> {
    use BinaryOp::*;
    let (nuw, nsw) = (InstFlags::NUW, InstFlags::NSW);
    let mut all: Vec<_> = [Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor]
        .map(|op| (op, InstFlags::empty()))
        .into();
    all.extend(
        [Add, Sub, Mul, Shl].into_iter().flat_map(|op| [(op, nuw), (op, nsw), (op, nuw | nsw)]),
    );
    all.extend([UDiv, SDiv, LShr, AShr].map(|op| (op, InstFlags::EXACT)));
    all.push((Or, InstFlags::DISJOINT));
    all
}

/// `None` for poison.
fn result(op: BinaryOp, flags: InstFlags, left: &Int, right: &Int) -> Option<Int> {
    let wide = |extend: fn(&Int, u32) -> Int, result: &Int| {
        op.fold(&extend(left, 4 * BITS), &extend(right, 4 * BITS)) == Some(extend(result, 4 * BITS))
    };
    op.fold(left, right).filter(|result| {
        let is_exact = match op {
            BinaryOp::LShr | BinaryOp::AShr => {
                BinaryOp::Shl.fold(result, right).as_ref() == Some(left)
            }
            _ => result.mul(right) == *left,
        };
        (!flags.contains(InstFlags::NUW) || wide(Int::zext, result))
            && (!flags.contains(InstFlags::NSW) || wide(Int::sext, result))
            && (!flags.contains(InstFlags::EXACT) || is_exact)
            && (!flags.contains(InstFlags::DISJOINT) || left.and(right).is_zero())
    })
}

#[test]
fn no_result_and_no_operand_is_left_out() {
    let ranges = ranges();
    let pairs = || ranges.iter().flat_map(|left| ranges.iter().map(move |right| [left, right]));
    for (op, flags) in operations() {
        let defined: Vec<_> = (values()
            .flat_map(|left| values().map(move |right| [left.clone(), right])))
        .filter_map(|operands| Some((result(op, flags, &operands[0], &operands[1])?, operands)))
        .collect();
        // Each pair meets one in seven of the ranges for its result.
        for (index, [left, right]) in pairs().enumerate() {
            let runs: Vec<_> = defined
                .iter()
                .filter(|(_, [a, b])| left.contains(a) && right.contains(b))
                .collect();
            let range = op.range(flags, left, right).unwrap();
            assert!(
                runs.iter().all(|(result, _)| range.contains(result)),
                "{op:?} {flags:?} of {left}, {right}"
            );
            for allowed in ranges.iter().skip(index % 7).step_by(7) {
                let narrowed = range.intersect(allowed);
                if narrowed.is_empty() {
                    continue;
                }
                let bounds = op.operand_ranges(flags, [left, right], allowed, &narrowed);
                for (_, operands) in runs.iter().filter(|(result, _)| allowed.contains(result)) {
                    for (bound, operand) in bounds.iter().zip(operands) {
                        let is_kept = bound.as_ref().is_none_or(|bound| bound.contains(operand));
                        assert!(
                            is_kept,
                            "{op:?} {flags:?} of {left}, {right} in {allowed}: {bounds:?}"
                        );
                    }
                }
            }
        }
    }
}
