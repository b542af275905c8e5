//! Operations without memory or control flow.

use expect_test::expect;

use super::check;

#[test]
fn commuted_swapped_and_simplified() {
    check(
        "define void @f(i8 %x, i8 %y, i1 %c) {
          %sum = add i8 %x, %y
          %commuted = add i8 %y, %x
          %less = icmp slt i8 %x, %y
          %swapped = icmp sgt i8 %y, %x
          %other.unsigned = icmp ugt i8 %y, %x
          %difference = sub i8 %x, %y
          %other.difference = sub i8 %y, %x
          %undone = sub i8 %commuted, %y
          %folded = mul i8 16, 17
          %times = mul i8 %x, 4
          %shifted = shl i8 %x, 2
          %twice = shl i8 %x, 1
          %doubled = add i8 %x, %x
          %under = icmp slt i8 %x, 10
          %at_most = icmp sle i8 %x, 9
          %at_least = icmp sge i8 %x, %y
          %larger = select i1 %less, i8 %y, i8 %x
          %inverse = select i1 %at_least, i8 %x, i8 %y
          %other.smaller = select i1 %at_least, i8 %y, i8 %x
          %low = and i8 %times, 3
          %wide = zext i8 %x to i32
          %narrow = trunc i32 %wide to i8
          %small = icmp ult i32 %wide, 256
          %picked = select i1 %c, i8 %sum, i8 %commuted
          %other.undefined = udiv i8 1, 0
          ret void
        }",
        expect![[r#"
            @f %commuted = %sum (same-operation)
            @f %swapped = %less (same-operation)
            @f %undone = %x (simplified)
            @f %folded = 16 (simplified)
            @f %shifted = %times (same-operation)
            @f %doubled = %twice (simplified)
            @f %at_most = %under (simplified)
            @f %inverse = %larger (simplified)
            @f %low = 0 (simplified)
            @f %narrow = %x (simplified)
            @f %small = true (simplified)
            @f %picked = %sum (simplified)
        "#]],
    );
}

#[test]
fn addresses_are_compared_by_offset() {
    check(
        "@g = global [4 x i32] zeroinitializer
        define void @f(ptr %p, i64 %i) {
          %field = getelementptr { i32, i32 }, ptr %p, i64 0, i32 1
          %bytes = getelementptr i8, ptr %p, i64 4
          %back = getelementptr i32, ptr %field, i64 -1
          %element = getelementptr i32, ptr %field, i64 %i
          %j = add i64 %i, 1
          %next = getelementptr i32, ptr %p, i64 %j
          %other.scale = getelementptr i16, ptr %field, i64 %i
          %global = getelementptr i32, ptr @g, i64 2
          %address = ptrtoint ptr %p to i64
          %other.provenance = inttoptr i64 %address to ptr
          ret void
        }",
        expect![[r#"
            @f %bytes = %field (same-address)
            @f %back = %p (same-address)
            @f %next = %element (same-address)
            @f %global = getelementptr (i8, ptr @g, i64 8) (same-address)
        "#]],
    );
}

#[test]
fn a_leader_with_more_flags_is_marked_and_lends_them_to_nothing() {
    check(
        "define void @f(i8 %x, i8 %y) {
          %strict = add nsw i8 %x, 1
          %wrapping = add i8 %x, 1
          %again = add i8 %x, 1
          %grows = icmp sgt i8 %strict, %x
          %other.grows = icmp sgt i8 %wrapping, %x
          %a = mul i8 %strict, %y
          %b = mul i8 %wrapping, %y
          %plain = sub i8 %x, %y
          %flagged = sub nuw i8 %x, %y
          ret void
        }
        define void @dropped_operand(i8 %x, i8 %y) {
          %zero = and i8 %y, 0
          %back = or i8 %x, %zero
          %a = mul i8 %back, 3
          %b = mul i8 %x, 3
          ret void
        }
        define void @metadata(ptr %p) {
          %bounded = load i8, ptr %p, !range !{i8 0, i8 2}
          %any = load i8, ptr %p
          %small = icmp ult i8 %bounded, 2
          %other.small = icmp ult i8 %any, 2
          %narrower = load i8, ptr %p, !range !{i8 0, i8 1}
          ret void
        }
        define void @relied_on(ptr %p, i64 %i) {
          %strict = getelementptr inbounds i8, ptr %p, i64 %i
          %early = getelementptr nuw i8, ptr %p, i64 %i
          store i8 0, ptr %strict
          %late = getelementptr i8, ptr %p, i64 %i
          ret void
        }",
        expect![[r#"
            @f %wrapping = %strict (same-operation, may be poison)
            @f %again = %wrapping (same-operation)
            @f %grows = true (promised)
            @f %b = %a (same-operation, may be poison)
            @f %flagged = %plain (same-operation)
            @dropped_operand %zero = 0 (simplified)
            @dropped_operand %back = %x (simplified)
            @dropped_operand %b = %a (same-operation, may be poison)
            @metadata %any = %bounded (same-memory, may be poison)
            @metadata %small = true (promised)
            @metadata %narrower = 0 (range)
            @relied_on %early = %strict (same-address, may be poison)
            @relied_on %late = %strict (same-address)
        "#]],
    );
}

#[test]
fn undef_and_freeze_may_be_anything() {
    check(
        "define void @f(i8 %x, i8 noundef %y) {
          %other.1 = add i8 %x, undef
          %other.2 = add i8 %x, undef
          %other.3 = xor i8 undef, undef
          %other.4 = freeze i8 %x
          %other.5 = freeze i8 %x
          %other.spread = or i8 %x, undef
          %other.6 = sub i8 %other.spread, %other.spread
          %other.7 = mul i8 %other.spread, 3
          %other.8 = mul i8 %other.spread, 3
          %masked = and i8 %other.spread, 0
          %frozen = freeze i8 %other.spread
          %cancelled = sub i8 %frozen, %frozen
          %defined = freeze i8 %y
          ret void
        }",
        expect![[r#"
            @f %masked = 0 (simplified)
            @f %cancelled = 0 (simplified)
            @f %defined = %y (simplified)
        "#]],
    );
}

#[test]
fn floats_have_no_identities() {
    check(
        "define void @f(float %x, float %y) {
          %other.zero = fadd float %x, 0.0
          %other.self = fsub float %x, %x
          %other.nan = fcmp oeq float %x, %x
          %never = fcmp olt float %x, %x
          %product = fmul float %x, %y
          %commuted = fmul float %y, %x
          %other.fast = fmul fast float %x, %y
          ret void
        }",
        expect![[r#"
            @f %never = false (simplified)
            @f %commuted = %product (same-operation)
        "#]],
    );
}

#[test]
fn aggregates_and_intrinsics() {
    check(
        "define void @f(i8 %x, i8 %y) {
          %half = insertvalue { i8, i8 } undef, i8 %x, 0
          %pair = insertvalue { i8, i8 } %half, i8 %y, 1
          %first = extractvalue { i8, i8 } %pair, 0
          %other.unset = extractvalue { i8, i8 } %half, 1
          %sum = add i8 %x, %y
          %checked = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %y, i8 %x)
          %result = extractvalue { i8, i1 } %checked, 0
          %least = call i8 @llvm.umin.i8(i8 %x, i8 %y)
          %commuted = call i8 @llvm.umin.i8(i8 %y, i8 %x)
          %other.signed = call i8 @llvm.smin.i8(i8 %y, i8 %x)
          %fixed = call i8 @llvm.smul.fix.i8(i8 %x, i8 %y, i32 1)
          %exchanged = call i8 @llvm.smul.fix.i8(i8 %y, i8 %x, i32 1)
          %other.scale = call i8 @llvm.smul.fix.i8(i8 %y, i8 %x, i32 2)
          %ones = call i8 @llvm.ctpop.i8(i8 7)
          ret void
        }",
        expect![[r#"
            @f %first = %x (simplified)
            @f %result = %sum (simplified)
            @f %commuted = %least (same-operation)
            @f %exchanged = %fixed (same-call)
            @f %ones = 3 (simplified)
        "#]],
    );
}

#[test]
fn other_spellings_of_the_same_flags_are_no_more_poisonous() {
    check(
        "define void @f(ptr %p, i8 %x, i8 %y) {
          %half = getelementptr inbounds i32, ptr %p, i64 1
          %stepped = getelementptr inbounds i32, ptr %half, i64 1
          %direct = getelementptr inbounds i64, ptr %p, i64 1
          %far = getelementptr inbounds i8, ptr %p, i64 100
          %returned = getelementptr inbounds i8, ptr %far, i64 -88
          %near = getelementptr inbounds i8, ptr %p, i64 12
          %less = sub nsw i8 %x, 1
          %added = add nsw i8 %x, -1
          %borrowing = sub nuw i8 %x, 2
          %carrying = add nuw i8 %x, -2
          %times = mul nsw i8 %x, 4
          %shifted = shl nsw i8 %x, 2
          %negated = mul nsw i8 %x, -128
          %into_sign = shl nsw i8 %x, 7
          %below = icmp samesign ult i8 %x, %y
          %above = icmp samesign ugt i8 %y, %x
          ret void
        }",
        expect![[r#"
            @f %direct = %stepped (same-address)
            @f %near = %returned (same-address, may be poison)
            @f %added = %less (same-operation)
            @f %carrying = %borrowing (same-operation, may be poison)
            @f %shifted = %times (same-operation)
            @f %into_sign = %negated (same-operation, may be poison)
            @f %above = %below (same-operation)
        "#]],
    );
}
