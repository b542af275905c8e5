//! Loop variables, irreducible cycles and very large functions.

use std::fmt::Write;

use expect_test::expect;

use super::{answers, check, load};

#[test]
fn counters_are_widened_and_then_narrowed() {
    check(
        "define void @f(i32 %n) {
        entry:
          br label %outer
        outer:
          %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
          %state = phi i32 [ 1, %entry ], [ %toggled, %latch ]
          %more = icmp slt i32 %i, 10
          br i1 %more, label %inner, label %exit
        inner:
          %j = phi i32 [ %i, %outer ], [ %j.next, %inner ]
          %j.next = add i32 %j, -1
          %positive = icmp sgt i32 %j, 0
          br i1 %positive, label %inner, label %latch
        latch:
          %toggled = xor i32 %state, 3
          %i.next = add i32 %i, 1
          br label %outer
        exit:
          ret void
        }",
        "i i@latch i@exit j state",
        expect![[r#"
            i: 0..=10
            i@latch: 0..=9
            i@exit: 10
            j: 0..=9
            state: 1..=2
        "#]],
    );
}

#[test]
fn an_inequality_bounds_only_a_counter_that_must_hit_it() {
    check(
        "define void @f() {
        entry:
          br label %hits
        hits:
          %i = phi i8 [ 0, %entry ], [ %i.next, %hits ]
          %i.next = add i8 %i, 1
          %done = icmp eq i8 %i.next, 100
          br i1 %done, label %skips, label %hits
        skips:
          %j = phi i8 [ 0, %hits ], [ %j.next, %skips ]
          %j.next = add i8 %j, 2
          %never = icmp eq i8 %j.next, 101
          br i1 %never, label %exit, label %skips
        exit:
          ret void
        }",
        "i j",
        expect![[r#"
            i: 0..=99
            j: != 101
        "#]],
    );
}

#[test]
fn a_condition_says_nothing_of_an_earlier_iteration() {
    check(
        "declare i8 @next()
        define void @f() {
        entry:
          br label %loop
        loop:
          %older = phi i8 [ 0, %entry ], [ %old, %loop ]
          %old = phi i8 [ 200, %entry ], [ %new, %loop ]
          %new = call i8 @next()
          %small = icmp ult i8 %new, 4
          br i1 %small, label %loop, label %exit
        exit:
          ret void
        }",
        "new older@exit old@exit",
        expect![[r#"
            new: unknown
            older@exit: -56..=3
            old@exit: -56..=3
        "#]],
    );
}

#[test]
fn irreducible_cycles_keep_only_dominating_facts() {
    check(
        "define void @f(i8 range(i8 0, 100) %x) {
        entry:
          %small = icmp ult i8 %x, 4
          br i1 %small, label %left, label %right
        left:
          %a = phi i8 [ 0, %entry ], [ %b.next, %right ]
          br label %right
        right:
          %b = phi i8 [ 1, %entry ], [ %a, %left ]
          %b.next = add i8 %b, 1
          br label %left
        }",
        "x@left x@right a b",
        expect![[r#"
            x@left: 0..=99
            x@right: 0..=99
            a: unknown
            b: unknown
        "#]],
    );
}

#[test]
fn a_long_chain_of_loops_needs_no_deep_stack() {
    let mut ir = String::from("define void @f() {\nl0:\n  br label %l1\n");
    for n in 1..=3000 {
        let (previous, next) = (n - 1, n + 1);
        writeln!(
            ir,
            "l{n}:\n  %i{n} = phi i32 [0, %l{previous}], [%j{n}, %l{n}]\n  %j{n} = add i32 %i{n}, 1"
        )
        .unwrap();
        writeln!(
            ir,
            "  %c{n} = icmp ult i32 %j{n}, {next}\n  br i1 %c{n}, label %l{n}, label %l{next}"
        )
        .unwrap();
    }
    check(
        &(ir + "l3001:\n  ret void\n}"),
        "i3000 j1@l3001",
        expect![[r#"
        i3000: 0..=3000
        j1@l3001: 2
    "#]],
    );
}

#[test]
fn a_nest_too_deep_for_the_budget_falls_back_to_one_pass() {
    let depth = 200;
    let mut ir =
        String::from("define void @f(i32 %x) {\nh0:\n  %i0 = and i32 %x, 7\n  br label %h1\n");
    for n in 1..=depth {
        let (outer, inner) = (n - 1, n + 1);
        writeln!(
            ir,
            "h{n}:\n  %i{n} = phi i32 [%i{outer}, %h{outer}], [%j{n}, %t{n}]\n  br label %h{inner}"
        )
        .unwrap();
        writeln!(ir, "t{n}:\n  %j{n} = mul i32 %i{n}, 3\n  %c{n} = icmp ult i32 %j{n}, {n}0")
            .unwrap();
        writeln!(ir, "  br i1 %c{n}, label %h{n}, label %t{outer}").unwrap();
    }
    writeln!(ir, "h{}:\n  br label %t{depth}\nt0:\n  ret void\n}}", depth + 1).unwrap();
    let (db, module) = load(&ir);
    expect![[r#"
        i1: unknown
        i0@t0: 0..=7
        j1@t0: >= 10 unsigned
    "#]]
    .assert_eq(&answers(&db, module, "i1 i0@t0 j1@t0"));
}
