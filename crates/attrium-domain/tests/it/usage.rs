//! The usage lattice, over all of its accesses and captures.

use attrium_domain::{Access, Contents, Span, Usage};

fn all_usages() -> impl Iterator<Item = Usage> + Clone {
    let parts = [0b0000, 0b0001, 0b0011, 0b0100, 0b0101, 0b0111, 0b1100, 0b1101, 0b1111];
    let captures = parts.into_iter().flat_map(move |other| parts.map(|result| other | result << 4));
    captures
        .flat_map(|low| (0..8).map(move |accesses| Usage::from_bits_retain(low | accesses << 8)))
}

/// A fixpoint over a cycle of calls relies on this.
#[test]
fn every_step_is_monotone() {
    let steps: [fn(Usage, Usage) -> Usage; 5] = [
        |usage, _| usage.displaced(),
        Usage::through_call,
        |result, callee| callee.through_call(result),
        Usage::with_copies,
        |usage, promised| usage.narrowed(promised, true),
    ];
    for (less, more) in all_usages().flat_map(|less| all_usages().map(move |more| (less, more))) {
        // One bit more at a time covers the whole order.
        if more.contains(less) && (more - less).bits().count_ones() == 1 {
            for (other, step) in all_usages().flat_map(|other| steps.map(|step| (other, step))) {
                assert!(
                    step(more, other).contains(step(less, other)),
                    "{less:?} {more:?} {other:?}"
                );
            }
        }
    }
}

#[test]
fn no_access_is_left_only_where_one_side_has_none() {
    let accesses = (0..4).map(Access::from_bits_retain).map(Usage::from_access);
    for (known, promised) in accesses.clone().flat_map(|a| accesses.clone().map(move |b| (a, b))) {
        for is_seen in [false, true] {
            assert_eq!(
                known.narrowed(promised, is_seen).is_empty(),
                known.is_empty() || promised.is_empty()
            );
        }
    }
}

#[test]
fn contents_keep_a_usage_wherever_it_is_moved() {
    for (offset, moved) in (-8..64).flat_map(|offset| (-16..64).map(move |moved| (offset, moved))) {
        let at = |offset| Span::sized(Some(offset), Some(8));
        let contents = Contents::within(at(offset), Usage::READ);
        assert_eq!(contents.rebased(Some(moved)).at(at(offset + moved)), Usage::READ);
    }
}
