//! The forest of natural loops.

use attrium_ir::{BlockId, Cfg, Dominators, Index, Loops};

/// The order, with each loop in brackets.
fn forest(text: &str, counts: impl Fn(usize, usize) -> bool) -> String {
    let body = crate::body(text);
    let cfg = Cfg::new(&body);
    let counts = |from: BlockId, to: BlockId| counts(from.index(), to.index());
    let loops = Loops::new(&cfg, &Dominators::new(&body, &cfg), counts);
    let mut shown = String::new();
    for (place, &block) in loops.order().iter().enumerate() {
        let around = loops.order().iter().filter(|&&header| loops.contains(header, block));
        let closed = around.filter(|&&header| loops.places(header).end == place + 1).count();
        let opened = if loops.is_header(block) { "(" } else { "" };
        shown += &format!("{opened}{}{} ", block.index(), ")".repeat(closed));
    }
    shown.trim_end().to_owned()
}

#[test]
fn loops_nest_and_follow_the_edges_that_count() {
    let text = "define void @f(i1 %c) {
        0: br label %1
        1: br i1 %c, label %4, label %2
        2: br i1 %c, label %2, label %3
        3: br label %1
        4: ret void
        5: br label %2
    }";
    assert_eq!(forest(text, |_, _| true), "0 (1 (2) 3) 4");
    assert_eq!(forest(text, |from, to| (from, to) != (3, 1)), "0 1 4 (2) 3");
}

#[test]
fn a_cycle_with_two_entries_is_no_loop() {
    let text = "define void @f(i1 %c) {
        0: br i1 %c, label %1, label %2
        1: br label %2
        2: br label %1
    }";
    assert!(!forest(text, |_, _| true).contains('('));
}
