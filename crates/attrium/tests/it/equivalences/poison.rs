//! Ways in which a leader is poison, or undefined, where an equal value is not.

use expect_test::expect;

use super::check;

#[test]
fn a_wide_store_spreads_poison_over_its_bytes() {
    check(
        "define void @f(ptr %p) {
          %good = load i8, ptr %p
          %wide = load i16, ptr %p
          store i16 %wide, ptr %p
          %bad = load i8, ptr %p
          %first = mul i8 %bad, 3
          %other = mul i8 %good, 3
          ret void
        }",
        expect![[""]],
    );
}

#[test]
fn one_of_two_calls_that_return_their_argument_may_return_poison() {
    check(
        "@flag = global i1 false
        define i32 @maybe(i32 %x) {
          %c = load i1, ptr @flag
          %s = select i1 %c, i32 %x, i32 poison
          ret i32 %s
        }
        define void @f(i32 %x) {
          store i1 false, ptr @flag
          %a = call i32 @maybe(i32 %x)
          %first = mul i32 %a, 3
          store i1 true, ptr @flag
          %b = call i32 @maybe(i32 %x)
          %second = mul i32 %b, 3
          ret void
        }",
        expect![[r#"
            @maybe %s = %x (simplified)
            @f %a = %x (returned)
            @f %b = %x (returned)
            @f %second = %first (same-operation, may be poison)
        "#]],
    );
}

#[test]
fn an_invariant_group_does_not_share_a_loads_promises() {
    check(
        "define void @f(ptr %p) {
          %bounded = load i32, ptr %p, !range !1, !invariant.group !0
          %any = load i32, ptr %p, !invariant.group !0
          ret void
        }
        !0 = !{}
        !1 = !{i32 0, i32 10}",
        expect![[r#"
            @f %any = %bounded (promised, may be poison)
        "#]],
    );
}

#[test]
fn a_bitcast_spreads_one_lanes_poison_over_all() {
    check(
        "define void @f(<2 x i32> %x) {
          %int = bitcast <2 x i32> %x to i64
          %back = bitcast i64 %int to <2 x i32>
          %first = extractelement <2 x i32> %back, i32 0
          %second = extractelement <2 x i32> %x, i32 0
          ret void
        }",
        expect![[r#"
            @f %back = %x (simplified)
            @f %second = %first (same-operation, may be poison)
        "#]],
    );
}

#[test]
fn a_step_of_no_bytes_still_needs_a_base_in_bounds() {
    check(
        "define void @f(ptr %p) {
          %same = getelementptr inbounds {}, ptr %p, i64 1
          %first = getelementptr i8, ptr %same, i64 4
          %second = getelementptr i8, ptr %p, i64 4
          ret void
        }",
        expect![[r#"
            @f %same = %p (same-address)
            @f %second = %first (same-address, may be poison)
        "#]],
    );
}

#[test]
fn a_lane_that_was_never_set_is_given_no_value() {
    check(
        "define void @f(i32 %x) {
          %lanes = insertelement <2 x i32> undef, i32 %x, i32 0
          %set = extractelement <2 x i32> %lanes, i32 0
          %other.unset = extractelement <2 x i32> %lanes, i32 1
          %other.bits = xor i32 %other.unset, %other.unset
          %other.difference = sub <2 x i32> %lanes, %lanes
          ret void
        }",
        expect![[r#"
            @f %set = %x (simplified)
        "#]],
    );
}

#[test]
fn a_stored_undef_lane_is_given_no_value() {
    check(
        "define void @f(ptr %p) {
          store <2 x i32> <i32 1, i32 undef>, ptr %p
          %other.lanes = load <2 x i32>, ptr %p
          %other.difference = sub <2 x i32> %other.lanes, %other.lanes
          ret void
        }",
        expect![[""]],
    );
}

#[test]
fn a_leader_can_be_poison_for_reasons_that_its_result_does_not_show() {
    check(
        "@array = global [4 x i8] zeroinitializer
        define i32 @maybe(i32 %x, i1 %c) {
          %s = select i1 %c, i32 %x, i32 poison
          ret i32 %s
        }
        define i32 @returned(i32 %x, i1 %c) {
          %back = call i32 @maybe(i32 %x, i1 %c)
          %first = mul i32 %back, 3
          %second = mul i32 %x, 3
          ret i32 %second
        }
        define ptr @there_and_back(ptr %p) {
          %first = getelementptr inbounds [8 x i8], ptr %p, i64 1, i64 -4
          %second = getelementptr inbounds i8, ptr %p, i64 4
          ret ptr %second
        }
        define ptr @in_another_order(ptr %p, i64 %i) {
          %first = getelementptr inbounds [8 x i8], ptr %p, i64 1, i64 %i
          %same = getelementptr inbounds [8 x i8], ptr %p, i64 1, i64 %i
          %start = getelementptr i8, ptr %p, i64 %i
          %second = getelementptr i8, ptr %start, i64 8
          ret ptr %second
        }
        define ptr @wrapped() {
          %other = freeze ptr getelementptr nuw (i8, ptr @array, i64 -1)
          ret ptr %other
        }",
        expect![[r#"
            @maybe %s = %x (simplified)
            @returned %back = %x (returned)
            @returned %second = %first (same-operation, may be poison)
            @there_and_back %second = %first (same-address, may be poison)
            @in_another_order %same = %first (same-address)
            @in_another_order %second = %first (same-address, may be poison)
        "#]],
    );
}
