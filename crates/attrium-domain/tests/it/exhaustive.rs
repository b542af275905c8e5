//! Every range of 1 to 4 bits. Sets of values are bit masks, so the truth is cheap to compute.

use std::fmt::Write;

use attrium_domain::{Checked, Int, NoWrap, Predicate, WrappedRange};
use expect_test::expect;

use crate::operations;

fn values(bits: u32) -> impl Iterator<Item = Int> + Clone {
    (0..1 << bits).map(move |value| Int::new(bits, value))
}

fn singleton(value: &Int) -> u64 {
    1 << value.to_u64().unwrap()
}

fn members(range: &WrappedRange) -> u64 {
    let size = 1 << range.bits();
    let count = if range.is_empty() { 0 } else { range.extent().to_u64().unwrap() + 1 };
    let run = ((1u64 << count) - 1) << range.first().to_u64().unwrap();
    (run | run >> size) & ((1 << size) - 1)
}

fn all_ranges(bits: u32) -> Vec<(WrappedRange, u64)> {
    let proper = values(bits).flat_map(|lower| {
        let uppers: Vec<Int> = values(bits).filter(|upper| *upper != lower).collect();
        uppers.into_iter().map(move |upper| WrappedRange::half_open(lower.clone(), upper))
    });
    let all = proper.chain([WrappedRange::full(bits), WrappedRange::empty(bits)]);
    all.map(|range| (range.clone(), members(&range))).collect()
}

/// The size of the smallest range that holds `set`.
fn best_size(set: u64, bits: u32) -> u32 {
    let size = 1 << bits;
    let (mut gaps, mut longest) = (!(set | set << size) & u64::MAX >> (64 - 2 * size), 0);
    while gaps != 0 {
        gaps &= gaps >> 1;
        longest += 1;
    }
    size - longest.min(size)
}

fn assert_best(range: &WrappedRange, set: u64, context: &dyn std::fmt::Debug) {
    assert_eq!(set & !members(range), 0, "{context:?} gave {range}, which is unsound");
    assert_eq!(
        members(range).count_ones(),
        best_size(set, range.bits()),
        "{context:?} gave {range}"
    );
}

fn union_over(set: u64, sets: &[u64]) -> u64 {
    sets.iter().enumerate().fold(0, |all, (index, each)| all | (each * (set >> index & 1)))
}

/// Soundness is required. Tightness is recorded: the share of results that are the smallest range.
#[test]
fn operations_are_sound_and_tight() {
    let (mut optimal, mut others) = (Vec::new(), String::new());
    for operation in operations::all() {
        let (mut total, mut tight) = (0u64, 0);
        for bits in 1..=4 {
            let ranges = all_ranges(bits);
            let result =
                |a: &Int, b: &Int| (operation.on_values)(a, b).as_ref().map_or(0, singleton);
            let table: Vec<Vec<u64>> =
                values(bits).map(|b| values(bits).map(|a| result(&a, &b)).collect()).collect();
            let is_unary = table.iter().all(|row| *row == table[0]);
            for (left, left_set) in &ranges {
                let by_right: Vec<u64> =
                    table.iter().map(|row| union_over(*left_set, row)).collect();
                for (right, right_set) in
                    ranges.iter().filter(|(right, _)| !is_unary || right.is_full())
                {
                    let (actual, claimed) =
                        (union_over(*right_set, &by_right), (operation.on_ranges)(left, right));
                    let name = &operation.name;
                    assert_eq!(
                        actual & !members(&claimed),
                        0,
                        "{name} of {left:?} and {right:?} gave {claimed}"
                    );
                    total += 1;
                    tight += u64::from(
                        members(&claimed).count_ones() == best_size(actual, claimed.bits()),
                    );
                }
            }
        }
        if tight == total {
            optimal.push(operation.name);
        } else {
            writeln!(others, "{}: {}%", operation.name, tight * 100 / total).unwrap();
        }
    }
    let lines: Vec<String> = optimal.chunks(8).map(|names| names.join(", ")).collect();
    expect![[r#"
        add, sub, trunc, add nuw, sub nuw, trunc nuw, add nsw, sub nsw
        trunc nsw, add nuw nsw, sub nuw nsw, trunc nuw nsw, or, abs, ctlz, cttz
        Add overflows, Sub overflows, Mul overflows, abs poison, ctlz poison, cttz poison, Add overflows signed, Sub overflows signed
        Mul overflows signed, and, umin, umax, smin, smax, uadd.sat, usub.sat
        sadd.sat, ssub.sat, ctpop, neg, zext, sext, icmp eq, icmp ne
        icmp ugt, icmp uge, icmp ult, icmp ule, icmp sgt, icmp sge, icmp slt, icmp sle"#]].assert_eq(&lines.join("\n"));
    expect![[r#"
        mul: 64%
        shl: 60%
        mul nuw: 47%
        shl nuw: 77%
        mul nsw: 71%
        shl nsw: 82%
        mul nuw nsw: 51%
        shl nuw nsw: 86%
        udiv: 83%
        sdiv: 93%
        lshr: 84%
        ashr: 89%
        udiv exact: 82%
        sdiv exact: 93%
        lshr exact: 79%
        ashr exact: 86%
        or disjoint: 91%
        xor: 98%
        urem: 73%
        srem: 80%
        ushl.sat: 76%
        sshl.sat: 86%
    "#]]
    .assert_eq(&others);
}

#[test]
fn set_operations_are_exact_or_smallest() {
    for bits in 1..=4 {
        let ranges = all_ranges(bits);
        for (a, a_set) in &ranges {
            assert!(
                values(bits).all(|value| a.contains(&value) == (a_set & singleton(&value) != 0))
            );
            assert_eq!(members(&a.complement()) ^ a_set, members(&WrappedRange::full(bits)));
            for (b, b_set) in &ranges {
                assert_best(&a.union(b), a_set | b_set, &("union", a, b));
                assert_best(&a.intersect(b), a_set & b_set, &("intersect", a, b));
                assert_eq!((a.union(b), a.intersect(b)), (b.union(a), b.intersect(a)));
                assert_eq!(a.contains_range(b), b_set & !a_set == 0);
                assert_eq!(a.is_disjoint(b), a_set & b_set == 0);
                assert_eq!((a_set | b_set) & !members(&a.widen(b)), 0);
            }
        }
    }
}

#[test]
fn the_hull_of_three_is_smallest() {
    let ranges = all_ranges(3);
    for (a, a_set) in &ranges {
        for (b, b_set) in &ranges {
            for (c, c_set) in &ranges {
                let hull = WrappedRange::hull(3, [a.clone(), b.clone(), c.clone()]);
                assert_best(&hull, a_set | b_set | c_set, &(a, b, c));
            }
        }
    }
}

#[test]
fn outcomes_bound_their_operands() {
    for bits in 1..=4 {
        for (range, _) in all_ranges(bits) {
            let set_of = |bits, keep: &dyn Fn(&Int) -> bool| {
                values(bits).filter(keep).map(|x| singleton(&x)).sum()
            };
            for predicate in Predicate::ALL {
                let allowed = set_of(bits, &|x| {
                    values(bits).any(|y| range.contains(&y) && predicate.holds(x, &y))
                });
                assert_eq!(members(&WrappedRange::allowed_by(predicate, &range)), allowed);
            }
            let sources: u64 = set_of(bits + 1, &|x| range.contains(&x.trunc(bits)));
            assert_eq!(sources & !members(&range.before_trunc(bits + 1, NoWrap::NONE)), 0);
            let Some(right) = range.as_constant() else { continue };
            let check = |operation, signed, overflows: fn(&Int, &Int) -> bool| {
                let safe = WrappedRange::safe_for(operation, signed, right);
                assert_eq!(
                    members(&safe),
                    set_of(bits, &|x| !overflows(x, right)),
                    "{operation:?} {right:?}"
                );
            };
            check(Checked::Add, false, Int::uadd_overflows);
            check(Checked::Add, true, Int::sadd_overflows);
            check(Checked::Sub, false, Int::usub_overflows);
            check(Checked::Sub, true, Int::ssub_overflows);
            check(Checked::Mul, false, Int::umul_overflows);
            check(Checked::Mul, true, Int::smul_overflows);
        }
    }
}

#[test]
fn predicates_relate_as_their_truth_tables_do() {
    let pairs = || values(3).flat_map(|a| values(3).map(move |b| (a.clone(), b)));
    for p in Predicate::ALL {
        assert_eq!(Predicate::from_keyword(p.keyword()), Some(p));
        assert!(pairs().all(|(a, b)| p.holds(&a, &b) == p.swapped().holds(&b, &a)));
        assert!(pairs().all(|(a, b)| p.holds(&a, &b) != p.inverse().holds(&a, &b)));
        for q in Predicate::ALL {
            assert_eq!(p.implies(q), pairs().all(|(a, b)| !p.holds(&a, &b) || q.holds(&a, &b)));
        }
    }
}

#[test]
fn ranges_read_naturally() {
    let (min, max) = (i128::from(i32::MIN), i128::from(i32::MAX));
    let bounds = [
        (0, 15),
        (0, max),
        (1, -1),
        (min, -1),
        (min, 9),
        (-5, 5),
        (7, 7),
        (10, -1),
        (0, max + 1),
        (10, 4),
        (min + 1, max),
    ];
    let shown = bounds.map(|(first, last)| {
        WrappedRange::inclusive(Int::from_i128(32, first), Int::from_i128(32, last)).to_string()
    });
    expect!["0..=15; >= 0; != 0; < 0; <= 9; -5..=5; 7; >= 10 unsigned; 0..=2147483648; not 5..=9; >= -2147483647"].assert_eq(&shown.join("; "));
}
