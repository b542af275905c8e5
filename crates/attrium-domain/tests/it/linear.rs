//! Elimination against a search of every point.

use attrium_domain::{Inequalities, Linear};

const VALUES: std::ops::RangeInclusive<i128> = -2..=2;

/// Every pair of rows over two variables, under each of a few third rows that bring in another.
#[test]
fn no_system_with_a_solution_is_called_contradictory() {
    let rows =
        || VALUES.flat_map(|x| VALUES.flat_map(move |y| (-3..=3).map(move |c| [x, y, 0, c])));
    let points = || VALUES.flat_map(|x| VALUES.flat_map(move |y| VALUES.map(move |z| [x, y, z])));
    let (mut unsolvable, mut found) = (0, 0);
    for third in [[0, 0, 0, 0], [1, 1, 1, -3], [-2, 1, 3, -7], [1, -3, -2, -4]] {
        for system in rows().flat_map(|first| rows().map(move |second| [first, second, third])) {
            let mut inequalities = Inequalities::default();
            let variables =
                [(); 3].map(|()| inequalities.variable(*VALUES.start(), *VALUES.end()).unwrap());
            for row in system {
                let add =
                    |sum: Linear, (variable, factor)| sum.plus_times(variable, factor).unwrap();
                inequalities.assume(variables.iter().zip(row).fold(Linear::constant(row[3]), add));
            }
            let is_solvable = points()
                .any(|[x, y, z]| system.iter().all(|[a, b, c, d]| a * x + b * y + c * z + d >= 0));
            let is_refuted = inequalities.has_no_solution();
            assert!(!(is_solvable && is_refuted), "{system:?}");
            unsolvable += u32::from(!is_solvable);
            found += u32::from(is_refuted);
        }
    }
    assert!(found * 100 >= unsolvable * 97, "{found} of {unsolvable}");
}

#[test]
fn a_scaled_index_stays_below_a_length_of_64_bits() {
    let mut known = Inequalities::default();
    let [length, groups, index] = [(); 3].map(|()| known.variable(0, u64::MAX.into()).unwrap());
    known.assume(length.plus_times(&groups, -4).unwrap());
    known.assume(groups.minus(&index).unwrap().offset(-1).unwrap());
    let room = length.plus_times(&index, -4).unwrap();
    assert!(known.implies(&room.offset(-4).unwrap()));
    assert!(!known.implies(&room.offset(-5).unwrap()));
}

#[test]
fn a_sum_of_too_many_variables_is_refused() {
    let mut known = Inequalities::default();
    let variables: Vec<_> = std::iter::from_fn(|| known.variable(0, 1)).collect();
    let sum =
        |count| variables[..count].iter().try_fold(Linear::constant(0), |sum, it| sum.plus(it));
    assert!(known.implies(&Linear::constant(5).minus(&sum(5).unwrap()).unwrap()));
    assert_eq!(sum(variables.len()), None);
}

#[test]
fn a_refutation_has_the_marks_of_the_rows_that_it_uses() {
    let mut known = Inequalities::default();
    let [x, y, z] = [(); 3].map(|()| known.variable(0, 100).unwrap());
    known.assume_marked(x.offset(-50).unwrap(), 1);
    known.assume_marked(z.minus(&x).unwrap(), 2);
    known.assume_marked(y.minus(&x).unwrap(), 4);
    assert_eq!(known.clone().refutation(), None);
    known.assume_marked(Linear::constant(10).minus(&y).unwrap(), 8);
    assert_eq!(known.refutation(), Some(1 | 4 | 8));
}
