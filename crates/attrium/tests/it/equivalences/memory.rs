//! Loads, and what lies between them.

use expect_test::expect;

use super::check;

#[test]
fn stores_reach_loads_past_other_objects() {
    check(
        "@g = global i32 0
        @h = global i32 0
        @alias = alias i32, ptr @g
        define void @f(ptr %p, ptr %q, ptr noalias %own, i32 %x) {
          %second = getelementptr i32, ptr %p, i64 1
          store i32 %x, ptr %p
          store i32 2, ptr %second
          store i32 3, ptr %own
          %first = load i32, ptr %p
          store i32 4, ptr %q
          %other.first = load i32, ptr %p
          %kept = load i32, ptr %own
          store i32 5, ptr @g
          store i32 6, ptr @h
          %global = load i32, ptr @g
          store i32 7, ptr @alias
          %other.global = load i32, ptr @g
          ret void
        }
        define void @overlap(ptr %p) {
          %inside = getelementptr i8, ptr %p, i64 3
          store i32 1, ptr %p
          store i8 2, ptr %inside
          %other = load i32, ptr %p
          ret void
        }",
        expect![[r#"
            @f %first = %x (written)
            @f %kept = 3 (written)
            @f %global = 5 (written)
        "#]],
    );
}

#[test]
fn a_local_is_safe_until_it_escapes() {
    check(
        "declare void @unknown()
        declare void @keep(ptr)
        declare noalias ptr @malloc(i64)
        define void @f(i1 %more) {
        entry:
          %cell = call ptr @malloc(i64 1)
          store i8 1, ptr %cell
          call void @unknown()
          %before = load i8, ptr %cell
          br label %loop
        loop:
          store i8 2, ptr %cell
          call void @unknown()
          %other = load i8, ptr %cell
          call void @keep(ptr %cell)
          br i1 %more, label %loop, label %out
        out:
          ret void
        }",
        expect![[r#"
            @f %before = 1 (written)
        "#]],
    );
}

#[test]
fn loads_cross_a_back_edge_only_if_it_stores_elsewhere() {
    check(
        "define void @f(ptr noalias %p, ptr %q, i1 %more) {
        entry:
          %p.before = load i8, ptr %p
          %q.before = load i8, ptr %q
          br label %loop
        loop:
          %i = phi i64 [ 0, %entry ], [ %next, %loop ]
          %p.inside = load i8, ptr %p
          %other.q = load i8, ptr %q
          %slot = getelementptr i8, ptr %q, i64 %i
          %other.slot = load i8, ptr %slot
          store i8 1, ptr %slot
          %next = add i64 %i, 1
          br i1 %more, label %loop, label %out
        out:
          ret void
        }",
        expect![[r#"
            @f %p.inside = %p.before (same-memory)
        "#]],
    );
}

#[test]
fn a_load_after_a_merge_is_a_phi() {
    check(
        "define void @f(i1 %c, ptr %p, i8 %x) {
        entry:
          %old = load i8, ptr %p
          br i1 %c, label %change, label %join
        change:
          store i8 %x, ptr %p
          br label %join
        join:
          %now = load i8, ptr %p
          %again = load i8, ptr %p
          ret void
        }",
        expect![[r#"
            @f %now = phi [ %old, %entry ], [ %x, %change ] in %join (phi-of-ops)
            @f %again = %now (same-memory)
        "#]],
    );
}

#[test]
fn parts_of_stores_and_constants() {
    check(
        r#"target datalayout = "E"
        @table = constant { i16, [2 x i8], ptr } { i16 258, [2 x i8] c"AB", ptr @table }
        declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
        declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
        @replaceable = weak constant i8 1
        define void @f(ptr noalias %p, ptr noalias %q, ptr %pointer) {
          %high = load i8, ptr @table
          %across = load i32, ptr @table
          %link = load ptr, ptr getelementptr (i8, ptr @table, i64 8)
          %other.weak = load i8, ptr @replaceable
          store i16 772, ptr %p
          %part = load i8, ptr %p
          %other.wider = load i32, ptr %p
          call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 2, i1 false)
          %copied = load i16, ptr %q
          call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2, i1 false)
          %filled = load i16, ptr %p
          store ptr %pointer, ptr %q
          %other.address = load i64, ptr %q
          ret void
        }"#,
        expect![[r#"
            @f %high = 1 (initializer)
            @f %across = 16924994 (initializer)
            @f %link = @table (initializer)
            @f %part = 3 (written)
            @f %copied = 772 (written)
            @f %filled = 257 (written)
        "#]],
    );
}

#[test]
fn volatile_atomic_and_ordered_accesses() {
    check(
        "define void @f(ptr %p, ptr noalias %flag) {
          %other.1 = load volatile i8, ptr %p
          %other.2 = load volatile i8, ptr %p
          %other.3 = load atomic i8, ptr %p unordered, align 1
          %other.4 = load atomic i8, ptr %p unordered, align 1
          %before = load i8, ptr %p
          %relaxed = load atomic i8, ptr %flag monotonic, align 1
          %still = load i8, ptr %p
          %acquired = load atomic i8, ptr %flag acquire, align 1
          %other.5 = load i8, ptr %p
          fence acquire
          %other.6 = load i8, ptr %p
          ret void
        }",
        expect![[r#"
            @f %still = %before (same-memory)
        "#]],
    );
}

#[test]
fn type_tags_keep_fields_apart() {
    check(
        r#"define void @f(ptr %p, ptr %q) {
          %before = load i32, ptr %p, !tbaa !5
          store float 0.0, ptr %q, !tbaa !8
          store i32 0, ptr %q, !tbaa !9
          %after = load i32, ptr %p, !tbaa !5
          store i32 0, ptr %q, !tbaa !10
          %other.int = load i32, ptr %p, !tbaa !5
          store i8 0, ptr %q, !tbaa !11
          %other.char = load i32, ptr %p, !tbaa !5
          store i8 0, ptr %q, !tbaa !12
          %other.root = load i32, ptr %p, !tbaa !5
          ret void
        }
        !0 = !{!"root"}
        !1 = !{!"char", !0, i64 0}
        !2 = !{!"int", !1, i64 0}
        !3 = !{!"float", !1, i64 0}
        !4 = !{!"pair", !2, i64 0, !2, i64 4}
        !5 = !{!4, !2, i64 0}
        !6 = !{!"another root"}
        !7 = !{!"byte", !6, i64 0}
        !8 = !{!3, !3, i64 0}
        !9 = !{!4, !2, i64 4}
        !10 = !{!2, !2, i64 0}
        !11 = !{!1, !1, i64 0}
        !12 = !{!7, !7, i64 0}"#,
        expect![[r#"
            @f %after = %before (same-memory)
        "#]],
    );
}

#[test]
fn invariant_memory_and_small_objects() {
    check(
        "@small = global i32 0
        declare void @unknown(ptr)
        declare ptr @llvm.launder.invariant.group.p0(ptr)
        define void @invariant(ptr %p, ptr %q) {
          store i8 1, ptr %p, !invariant.group !{}
          %first = load i8, ptr %q, !invariant.load !{}
          call void @unknown(ptr %p)
          %grouped = load i8, ptr %p, !invariant.group !{}
          %second = load i8, ptr %q, !invariant.load !{}
          %laundered = call ptr @llvm.launder.invariant.group.p0(ptr %p)
          %other = load i8, ptr %laundered, !invariant.group !{}
          ret void
        }
        define void @sizes(ptr %p) {
          %before = load i32, ptr @small
          %field = getelementptr inbounds i8, ptr %p, i64 4
          store i8 0, ptr %field
          %after = load i32, ptr @small
          %wrapping = getelementptr i8, ptr %p, i64 8
          store i8 0, ptr %wrapping
          %other = load i32, ptr @small
          ret void
        }
        define void @lanes(ptr %p) {
          store <2 x i8> <i8 1, i8 undef>, ptr %p
          %first = load i8, ptr %p
          %other.both = load i16, ptr %p
          ret void
        }",
        expect![[r#"
            @invariant %grouped = 1 (promised)
            @invariant %second = %first (same-memory)
            @sizes %after = %before (same-memory)
            @lanes %first = 1 (written)
        "#]],
    );
}

#[test]
fn a_parameter_in_a_forwarded_slot_has_not_escaped() {
    check(
        "declare void @unknown()
        define void @f(ptr noalias %p) {
          %p.addr = alloca ptr
          store ptr %p, ptr %p.addr
          %pointer = load ptr, ptr %p.addr
          store i8 1, ptr %pointer
          call void @unknown()
          %kept = load i8, ptr %pointer
          ret void
        }",
        expect![[r#"
            @f %pointer = %p (stack-slot)
            @f %kept = 1 (written)
        "#]],
    );
}

#[test]
fn what_came_before_an_escape_or_lies_before_a_fill_is_untouched() {
    check(
        "declare void @keep(ptr)
        declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
        define void @obtained(ptr %holder) {
          %slot = alloca i8
          %early = load ptr, ptr %holder
          call void @keep(ptr %slot)
          %late = load ptr, ptr %holder
          %early.before = load i8, ptr %early
          %late.before = load i8, ptr %late
          store i8 1, ptr %slot
          %early.after = load i8, ptr %early
          %other.late = load i8, ptr %late
          ret void
        }
        define void @fill(ptr %p, i64 %length) {
          %rest = getelementptr i8, ptr %p, i64 1
          %head = load i8, ptr %p
          %both = load i16, ptr %p
          call void @llvm.memset.p0.i64(ptr %rest, i8 0, i64 %length, i1 false)
          %same.head = load i8, ptr %p
          %other.both = load i16, ptr %p
          ret void
        }",
        expect![[r#"
            @obtained %early.after = %early.before (same-memory)
            @fill %same.head = %head (same-memory)
        "#]],
    );
}

#[test]
fn a_bundle_may_write_what_calloc_returns() {
    check(
        r#"declare ptr @calloc(i64, i64)
        define void @f() {
          %plain = call ptr @calloc(i64 1, i64 4)
          %zero = load i32, ptr %plain
          %tagged = call ptr @calloc(i64 1, i64 4) [ "unknown"() ]
          %other = load i32, ptr %tagged
          ret void
        }"#,
        expect![[r#"
            @f %zero = 0 (written)
        "#]],
    );
}

#[test]
fn distinct_type_trees_say_nothing_of_each_other() {
    check(
        r#"define void @f(ptr %p, ptr %q) {
          store i32 1, ptr %p, !tbaa !4
          store i32 2, ptr %q, !tbaa !5
          %other = load i32, ptr %p, !tbaa !4
          ret void
        }
        !0 = distinct !{!"root"}
        !1 = distinct !{!"root"}
        !2 = !{!"a", !0, i64 0}
        !3 = !{!"b", !1, i64 0}
        !4 = !{!2, !2, i64 0}
        !5 = !{!3, !3, i64 0}"#,
        expect![[""]],
    );
}

#[test]
fn a_slot_offset_wraps_at_a_narrow_index() {
    let step = |n: usize| format!("%p{} = getelementptr i8, ptr %p{n}, i8 1\n", n + 1);
    let (db, module) = crate::support::load(&format!(
        r#"target datalayout = "p:64:64:64:8"
        define i8 @f() {{
          %p0 = alloca i8
          store i8 1, ptr %p0
          {}
          store i8 2, ptr %p256
          %v = load i8, ptr %p0
          ret i8 %v
        }}"#,
        (0..256).map(step).collect::<String>()
    ));
    assert!(super::report(&db, module).contains("%v = 2"));
}

/// Every live path passes `fill`, but the text does not show that, so `%fresh` cannot be used in `join`.
#[test]
fn a_leader_dominates_its_value() {
    let (db, module) = crate::support::load(
        "define i32 @refill(ptr %count, ptr noalias %table) {
          store i32 0, ptr %count
          %left = load i32, ptr %count
          %empty = icmp eq i32 %left, 0
          br i1 %empty, label %fill, label %join
        fill:
          %fresh = load i32, ptr %table
          store i32 %fresh, ptr %count
          br label %join
        join:
          %again = load i32, ptr %count
          ret i32 %again
        }",
    );
    expect![[r#"
        @refill %left = 0 (written)
        @refill %empty = true (simplified)
    "#]]
    .assert_eq(&super::report(&db, module));
}
