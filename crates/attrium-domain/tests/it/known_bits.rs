//! Every operation on known bits, for all operands of up to four bits.

use attrium_domain::{Int, KnownBits};

/// Each state of knowledge with each value that it allows.
fn members(bits: u32) -> impl Iterator<Item = (KnownBits, Int)> + Clone {
    let pairs = (0..1 << bits).flat_map(move |mask| (0..1 << bits).map(move |it: u64| (mask, it)));
    pairs.map(move |(mask, value)| {
        (KnownBits { zeros: !value & mask, ones: value & mask }, Int::new(bits, value.into()))
    })
}

fn allows(known: KnownBits, value: &Int) -> bool {
    let (known, value) = (known.truncated(value.bits()), value.to_u64().unwrap());
    known.zeros & value == 0 && known.ones & !value == 0
}

#[test]
fn no_operation_claims_a_wrong_bit() {
    type Row = (fn(KnownBits, KnownBits, u32) -> KnownBits, fn(&Int, &Int) -> Option<Int>);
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
                allows(known.zext(bits), &value.zext(6))
                    && allows(known.sext(bits), &value.sext(6))
            );
            for (other_known, other) in members(bits) {
                for (row, (claim, actual)) in operations.iter().enumerate() {
                    let claimed = claim(known, other_known, bits);
                    assert!(
                        actual(&value, &other).is_none_or(|it| allows(claimed, &it)),
                        "{row}: {known:?} {other_known:?}"
                    );
                }
            }
        }
    }
}
