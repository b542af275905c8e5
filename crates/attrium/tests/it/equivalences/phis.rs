//! Optimism, and phis of operations.

use expect_test::expect;

use super::check;

#[test]
fn counters_in_lockstep() {
    check(
        "define void @f(i8 %n) {
        entry:
          br label %loop
        loop:
          %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
          %j = phi i8 [ 0, %entry ], [ %j.next, %loop ]
          %other.k = phi i8 [ 0, %entry ], [ %other.k.next, %loop ]
          %ahead = phi i8 [ 1, %entry ], [ %ahead.next, %loop ]
          %i.next = add i8 %i, 1
          %j.next = add i8 1, %j
          %ahead.next = add i8 %ahead, 1
          %step = lshr i8 %ahead, %i
          %other.k.next = add i8 %other.k, %step
          %more = icmp ult i8 %i.next, %n
          br i1 %more, label %loop, label %out
        out:
          ret void
        }",
        expect![[r#"
            @f %j = %i (same-inputs)
            @f %i.next = %ahead (phi-of-ops)
            @f %j.next = %ahead (phi-of-ops)
        "#]],
    );
}

#[test]
fn edges_are_dead_until_shown_otherwise() {
    check(
        "define void @f(i1 %more) {
        entry:
          br label %loop
        loop:
          %x = phi i8 [ 1, %entry ], [ %merged, %latch ]
          %changed = icmp ne i8 %x, 1
          br i1 %changed, label %never, label %latch
        never:
          br label %latch
        latch:
          %merged = phi i8 [ 2, %never ], [ %x, %loop ]
          br i1 %more, label %loop, label %out
        out:
          ret void
        }
        define void @undef(i8 %x) {
        entry:
          br i1 undef, label %side, label %join
        side:
          br label %join
        join:
          %other.1 = phi i8 [ 1, %entry ], [ 2, %side ]
          %other.2 = phi i8 [ %x, %entry ], [ undef, %side ]
          %other.3 = phi i8 [ %x, %entry ], [ undef, %side ]
          ret void
        }",
        expect![[r#"
            @f %x = 1 (one-input)
            @f %changed = false (simplified)
            @f %merged = 1 (one-input)
        "#]],
    );
}

#[test]
fn translated_operations_are_revisited() {
    check(
        include_str!("../../../../../test-fixtures/equivalences/phi-of-ops-dependencies.ll"),
        expect![[r#"
            @leaves_loop %before = phi [ 0, %start ], [ %n, %again ] in %count (phi-of-ops)
            @leaves_loop %wrapped = false (range)
            @increment_has_two_homes %previous = phi [ -1, %start ], [ %i, %tail ] in %head (phi-of-ops)
        "#]],
    );
}

#[test]
fn a_new_phi_needs_an_available_value_on_every_edge() {
    check(
        "define void @f(i1 %c, i8 %a, i8 %b) {
        entry:
          br i1 %c, label %left, label %right
        left:
          %a.doubled = shl i8 %a, 1
          %a.tripled = mul i8 %a, 3
          %a.next = add nsw i8 %a, 1
          br label %join
        right:
          %b.doubled = shl i8 %b, 1
          %b.next = add i8 %b, 1
          br label %join
        join:
          %v = phi i8 [ %a, %left ], [ %b, %right ]
          %doubled = shl i8 %v, 1
          %other.tripled = mul i8 %v, 3
          %next = add i8 %v, 1
          ret void
        }",
        expect![[r#"
            @f %doubled = phi [ %a.doubled, %left ], [ %b.doubled, %right ] in %join (phi-of-ops)
            @f %next = phi [ %a.next, %left ], [ %b.next, %right ] in %join (phi-of-ops, may be poison)
        "#]],
    );
}

#[test]
fn an_irreducible_loop_entered_from_its_far_side() {
    check(
        "define void @f(i1 %more, ptr %p) {
        entry:
          br i1 false, label %first, label %second
        first:
          %a = phi i8 [ 0, %entry ], [ %b, %second ]
          %other.next = add i8 %a, 1
          %other.early = load i8, ptr %p
          store i8 %other.next, ptr %p
          br label %second
        second:
          %b = phi i8 [ 5, %entry ], [ %other.next, %first ]
          %other.late = load i8, ptr %p
          store i8 7, ptr %p, !nontemporal !{i32 1}
          call void @g()
          br i1 %more, label %first, label %out
        out:
          ret void
        }
        declare void @g()",
        expect![[""]],
    );
}

#[test]
fn inner_phis_follow_an_outer_one_that_stops_being_constant() {
    check(
        "define void @f(i1 %c) {
        entry:
          br label %outer
        outer:
          %x = phi i8 [ 0, %entry ], [ 1, %next ]
          br label %middle
        middle:
          %y = phi i8 [ %x, %outer ], [ %z, %inner ]
          br label %inner
        inner:
          %z = phi i8 [ %y, %middle ], [ %z, %inner ]
          switch i1 %c, label %inner [ i1 0, label %middle  i1 1, label %next ]
        next:
          br label %outer
        }",
        expect![[r#"
            @f %y = %x (one-input)
            @f %z = %x (one-input)
        "#]],
    );
}

#[test]
fn poison_inputs_are_ignored_if_the_other_is_defined_first() {
    check(
        "define void @f(i1 %c, i8 %x) {
        entry:
          br label %loop
        loop:
          %same = phi i8 [ poison, %entry ], [ %x, %loop ]
          %other.previous = phi i8 [ poison, %entry ], [ %other.fresh, %loop ]
          %other.fresh = freeze i8 poison
          br i1 %c, label %loop, label %out
        out:
          ret void
        }",
        expect![[r#"
            @f %same = %x (one-input)
        "#]],
    );
}

#[test]
fn conditions_on_an_edge_speak_for_its_inputs() {
    check(
        "define void @f(i8 %x, i8 %y) {
        entry:
          %zero = icmp eq i8 %x, 0
          br i1 %zero, label %reset, label %join
        reset:
          br label %join
        join:
          %same = phi i8 [ 0, %reset ], [ %x, %entry ]
          %other = phi i8 [ %x, %reset ], [ 1, %entry ]
          %positive = phi i8 [ 7, %reset ], [ %x, %entry ]
          %is_zero = icmp eq i8 %positive, 0
          ret void
        }",
        expect![[r#"
            @f %same = %x (one-input)
            @f %is_zero = false (range)
        "#]],
    );
}
