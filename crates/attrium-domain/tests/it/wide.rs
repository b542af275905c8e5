//! Soundness of the range operations at real widths, on both sides of the inline limit.

use attrium_domain::{Int, WrappedRange};
use proptest::prelude::*;

use crate::operations;

/// Numbers near a power of two of either sign, and arbitrary ones.
fn value(bits: u32) -> impl Strategy<Value = Int> {
    let shift = prop_oneof![Just(0), Just(bits - 1), 0..bits];
    let near_power =
        (shift, any::<bool>(), -40..40i128).prop_map(move |(shift, negated, offset)| {
            let power = Int::one(bits).shl(shift);
            (if negated { power.neg() } else { power }).add(&Int::from_i128(bits, offset))
        });
    let arbitrary = any::<[u8; 32]>().prop_map(move |bytes| Int::from_le_bytes(bits, &bytes));
    prop_oneof![3 => near_power, 1 => arbitrary]
}

/// A range with both its ends and one more member.
fn range(bits: u32) -> impl Strategy<Value = (WrappedRange, [Int; 3])> {
    (value(bits), value(bits), value(bits)).prop_map(|(first, last, inner)| {
        let range = WrappedRange::inclusive(first.clone(), last.clone());
        let range = if range.contains(&inner) {
            range
        } else {
            WrappedRange::inclusive(last.clone(), first.clone())
        };
        let inner = if range.contains(&inner) { inner } else { first.clone() };
        (range, [first, last, inner])
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn results_hold_the_members_results(
        ((left, xs), (right, ys)) in prop::sample::select(&[32u32, 64, 65, 128, 129, 256][..])
            .prop_flat_map(|bits| (range(bits), range(bits)))
    ) {
        for operation in operations::all() {
            let claimed = (operation.on_ranges)(&left, &right);
            for (x, y) in xs.iter().flat_map(|x| ys.iter().map(move |y| (x, y))) {
                let actual = (operation.on_values)(x, y);
                prop_assert!(actual.is_none_or(|actual| claimed.contains(&actual)), "{} of {x} and {y}", operation.name);
            }
        }
    }
}
