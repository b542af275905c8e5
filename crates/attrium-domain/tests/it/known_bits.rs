//! Every operation on known bits, for all operands of up to four bits.

use attrium_domain::{Int, KnownBits, WrappedRange};

/// Each state of knowledge with each value that it allows.
fn members(bits: u32) -> impl Iterator<Item = (KnownBits, Int)> + Clone {
    let pairs = (0..1 << bits).flat_map(move |mask| (0..1 << bits).map(move |it: u64| (mask, it)));
    pairs.map(move |(mask, value)| {
        let [mask, value] = [mask, value].map(|it| Int::new(bits, it.into()));
        (KnownBits::under(&mask, &value), value)
    })
}

fn allows(known: &KnownBits, value: &Int) -> bool {
    !known.differs_from(&KnownBits::exactly(value))
}

#[test]
fn no_operation_claims_a_wrong_bit() {
    type Row = (fn(&KnownBits, &KnownBits) -> KnownBits, fn(&Int, &Int) -> Option<Int>);
    let operations: [Row; 11] = [
        (KnownBits::and, |a, b| Some(a.and(b))),
        (KnownBits::or, |a, b| Some(a.or(b))),
        (KnownBits::xor, |a, b| Some(a.xor(b))),
        (KnownBits::add, |a, b| Some(a.add(b))),
        (KnownBits::sub, |a, b| Some(a.sub(b))),
        (KnownBits::mul, |a, b| Some(a.mul(b))),
        (KnownBits::udiv, Int::udiv),
        (KnownBits::urem, Int::urem),
        (KnownBits::shl, |a, b| Some(a.shl(b.to_shift_amount()?))),
        (KnownBits::lshr, |a, b| Some(a.lshr(b.to_shift_amount()?))),
        (KnownBits::ashr, |a, b| Some(a.ashr(b.to_shift_amount()?))),
    ];
    for bits in 1..=4 {
        for (known, value) in members(bits) {
            assert!(
                allows(&known.zext(6), &value.zext(6)) && allows(&known.sext(6), &value.sext(6))
            );
            assert!(allows(&known.trunc(1), &value.trunc(1)) && allows(&known.lowest(1), &value));
            for (other_known, other) in members(bits) {
                for (row, (claim, actual)) in operations.iter().enumerate() {
                    let claimed = claim(&known, &other_known);
                    assert!(
                        actual(&value, &other).is_none_or(|it| allows(&claimed, &it)),
                        "{row}: {known:?} {other_known:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn bits_and_ranges_lose_no_value_to_each_other() {
    for bits in 1..=4 {
        let values = || (0..1 << bits).map(|it| Int::new(bits, it));
        for (first, last) in values().flat_map(|first| values().map(move |it| (first.clone(), it)))
        {
            let range = WrappedRange::inclusive(first, last);
            for (known, value) in members(bits).filter(|(_, value)| range.contains(value)) {
                assert!(allows(&KnownBits::of_range(&range), &value), "{range}");
                assert!(known.narrow(&range).contains(&value), "{known:?} in {range}");
            }
        }
    }
}

#[test]
fn bits_are_known_at_any_width() {
    let number = |value| Int::new(256, value);
    let shifted = KnownBits::unknown(256).shl(&KnownBits::exactly(&number(200)));
    let odd = shifted.add(&KnownBits::exactly(&number(5)));
    assert_eq!(odd.trunc(130).value(), Some(&Int::new(130, 5)));
    let range = odd.narrow(&WrappedRange::inclusive(number(0), number(u128::MAX)));
    assert_eq!(range.as_constant(), Some(&number(5)));
}
