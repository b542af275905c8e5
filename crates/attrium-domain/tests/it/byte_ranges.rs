//! Every pair of sets of six bytes, against bit masks.

use attrium_domain::ByteRanges;

fn of_mask(mask: u32) -> ByteRanges {
    (0..32).rev().filter(|byte| mask >> byte & 1 == 1).map(|byte| byte - 3..byte - 2).collect()
}

#[test]
fn operations_are_exact_while_the_runs_fit() {
    for (a, b) in (0..64).flat_map(|a| (0..64).map(move |b| (a, b))) {
        assert_eq!(of_mask(a).union(&of_mask(b)), of_mask(a | b));
        assert_eq!(of_mask(a).intersect(&of_mask(b)), of_mask(a & b));
        assert_eq!(of_mask(a).contains(&of_mask(b)), a & b == b);
        assert_eq!(of_mask(a).is_empty(), a == 0);
    }
    assert_eq!(of_mask(0b110111).to_string(), "(-3, 0), (1, 3)");
}

#[test]
fn what_does_not_fit_is_left_out() {
    assert_eq!(of_mask(0x5555_5555), of_mask(0x5555));
    let far: ByteRanges = [0..1 << 40, 1 << 41..1 << 42].into_iter().collect();
    assert_eq!(far.to_string(), "(0, 2147483647)");
}
