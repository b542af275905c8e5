//! `Int` against the machine's integers.

use attrium_domain::Int;
use proptest::prelude::*;

#[test]
fn bytes_behave_as_the_machines_do() {
    let int = |value: i8| Int::from_i128(8, value.into());
    for (a, b) in (i8::MIN..=i8::MAX).flat_map(|a| (i8::MIN..=i8::MAX).map(move |b| (a, b))) {
        let (x, y, ua, ub) = (int(a), int(b), a as u8, b as u8);
        assert_eq!(x.sdiv(&y), a.checked_div(b).map(int));
        assert_eq!(x.srem(&y), a.checked_rem(b).map(int));
        assert_eq!(x.udiv(&y), ua.checked_div(ub).map(|q| int(q as i8)));
        assert_eq!(x.sadd_sat(&y), int(a.saturating_add(b)));
        assert_eq!(x.ssub_sat(&y), int(a.saturating_sub(b)));
        assert_eq!(x.smul_sat(&y), int(a.saturating_mul(b)));
        assert_eq!(x.umul_sat(&y), int(ua.saturating_mul(ub) as i8));
        assert_eq!(x.signed_cmp(&y), a.cmp(&b));
        assert_eq!(x.ashr(u32::from(ub % 8)), int(a >> (ub % 8)));
        assert_eq!(x.reverse_bits(), int(a.reverse_bits()));
    }
}

#[test]
fn parses_and_prints() {
    let huge = "-340282366920938463463374607431768211457";
    assert_eq!(Int::parse_decimal(200, huge).unwrap().to_string(), huge);
    assert_eq!(Int::parse_decimal(8, "257"), Some(Int::one(8)));
    assert_eq!(Int::parse_hex(16, "fFfF"), Some(Int::all_ones(16)));
    assert_eq!(Int::all_ones(128).unsigned().to_string(), u128::MAX.to_string());
    assert_eq!(Int::new(32, 0x0102_0304).swap_bytes(), Int::new(32, 0x0403_0201));
    assert!(Int::parse_decimal(1 << 23, "-1").unwrap().is_all_ones());
    assert!(
        ["", "-", "+1", "1_0", "0x1"].iter().all(|text| Int::parse_decimal(200, text).is_none())
    );
}

/// Numbers near a power of two, and arbitrary ones.
fn word() -> impl Strategy<Value = u64> {
    let near_power =
        (0..64u32, -2..3i64).prop_map(|(shift, by)| (1u64 << shift).wrapping_add_signed(by));
    prop_oneof![near_power, any::<u64>()]
}

proptest! {
    #[test]
    fn one_word_agrees_with_a_wide_number(
        a in word(), b in word(), bits in prop::sample::select(&[1u32, 7, 32, 33, 63, 64][..]), by in 0..64u32
    ) {
        let (x, y, by) = (Int::new(bits, a.into()), Int::new(bits, b.into()), by % bits);
        let [ux, uy, sx, sy] = [x.zext(200), y.zext(200), x.sext(200), y.sext(200)];
        prop_assert_eq!(x.add(&y), ux.add(&uy).trunc(bits));
        prop_assert_eq!(x.sub(&y), ux.sub(&uy).trunc(bits));
        prop_assert_eq!(x.mul(&y), ux.mul(&uy).trunc(bits));
        prop_assert_eq!(x.udiv(&y), ux.udiv(&uy).map(|it| it.trunc(bits)));
        prop_assert_eq!(x.shl(by), ux.shl(by).trunc(bits));
        prop_assert_eq!(x.lshr(by), ux.lshr(by).trunc(bits));
        prop_assert_eq!(x.ashr(by), sx.ashr(by).trunc(bits));
        prop_assert_eq!((x.unsigned_cmp(&y), x.signed_cmp(&y)), (ux.unsigned_cmp(&uy), sx.signed_cmp(&sy)));
        let (least, greatest) = (Int::signed_min(bits).sext(200), Int::signed_max(bits).sext(200));
        let clamped = |exact: Int| exact.smax(&least).smin(&greatest).trunc(bits);
        prop_assert_eq!(x.sadd_sat(&y), clamped(sx.add(&sy)));
        prop_assert_eq!(x.ssub_sat(&y), clamped(sx.sub(&sy)));
        prop_assert_eq!(x.smul_sat(&y), clamped(sx.mul(&sy)));
        prop_assert_eq!(x.umul_sat(&y), ux.mul(&uy).umin(&Int::all_ones(bits).zext(200)).trunc(bits));
    }

    #[test]
    fn wide_numbers_agree_with_the_machine(a: i64, b: i64, bits in 128..300u32) {
        let (a, b) = (i128::from(a), i128::from(b));
        let (x, y) = (Int::from_i128(bits, a), Int::from_i128(bits, b));
        prop_assert_eq!(x.add(&y).to_i128(), Some(a + b));
        prop_assert_eq!(x.sub(&y).to_i128(), Some(a - b));
        prop_assert_eq!(x.mul(&y).to_i128(), Some(a * b));
        prop_assert_eq!(x.xor(&y).to_i128(), Some(a ^ b));
        prop_assert_eq!(x.sdiv(&y).and_then(|q| q.to_i128()), a.checked_div(b));
        prop_assert_eq!(x.shl(60).ashr(63).to_i128(), Some(a >> 3));
        prop_assert_eq!(x.slt(&y), a < b);
        prop_assert_eq!(x.trunc(64), Int::from_i128(64, a));
    }
}
