//! Calls, with what has been deduced about their callees.

use expect_test::expect;

use super::check;

#[test]
fn deduced_effects_decide_what_a_call_disturbs() {
    check(
        "define i8 @get(ptr %p) {
          %v = load i8, ptr %p
          ret i8 %v
        }
        define void @set(ptr %p) {
          store i8 1, ptr %p
          ret void
        }
        define ptr @same(ptr %p) {
          ret ptr %p
        }
        define void @f(ptr noalias %p, ptr %q) {
          %first = call i8 @get(ptr %p)
          %loaded = load i8, ptr %p
          call void @set(ptr %q)
          %second = call i8 @get(ptr %p)
          %reloaded = load i8, ptr %p
          %alias = call ptr @same(ptr %p)
          call void @set(ptr %alias)
          %other.call = call i8 @get(ptr %p)
          %other.load = load i8, ptr %p
          ret void
        }",
        expect![[r#"
            @f %second = %first (same-call)
            @f %reloaded = %loaded (same-memory)
            @f %alias = %p (returned)
        "#]],
    );
}

#[test]
fn a_callee_that_takes_a_lock_lets_other_writes_in() {
    check(
        "define void @lock(ptr %flag) {
          %old = atomicrmw xchg ptr %flag, i8 1 acquire
          ret void
        }
        define void @wait(ptr %flag) {
          %seen = load atomic i8, ptr %flag acquire, align 1
          ret void
        }
        define void @f(ptr %p, ptr noalias %flag) {
          %before = load i8, ptr %p
          call void @lock(ptr %flag)
          %other = load i8, ptr %p
          call void @wait(ptr %flag)
          %other.waited = load i8, ptr %p
          ret void
        }",
        expect![[""]],
    );
}

#[test]
fn calls_that_are_not_repeatable() {
    check(
        r#"declare i8 @lane() convergent memory(none)
        declare i8 @pure() memory(none)
        declare i8 @by_value(ptr byval(i8)) memory(none)
        define weak i8 @replaceable() {
          ret i8 1
        }
        define void @f(ptr %p) {
          %other.1 = call i8 @lane()
          %other.2 = call i8 @lane()
          %other.3 = call i8 @replaceable()
          %other.4 = call i8 @replaceable()
          %once = call i8 @pure()
          %twice = call i8 @pure()
          %other.5 = call i8 @pure() [ "unknown"() ]
          %other.6 = call i8 @by_value(ptr byval(i8) %p)
          store i8 1, ptr %p
          %other.7 = call i8 @by_value(ptr byval(i8) %p)
          ret void
        }"#,
        expect![[r#"
            @f %twice = %once (same-call)
        "#]],
    );
}

#[test]
fn a_second_return_may_follow_any_write() {
    check(
        "declare i32 @_setjmp(ptr) returns_twice
        declare void @may_jump()
        define void @f(ptr %context) {
          %slot = alloca i8
          store i8 1, ptr %slot
          %pass = call i32 @_setjmp(ptr %context)
          %other = load i8, ptr %slot
          store i8 2, ptr %slot
          call void @may_jump()
          ret void
        }
        @kept = global ptr null
        define void @escapes_before_the_second_return(ptr %context) {
          %slot = alloca i8
          %pass = call i32 @_setjmp(ptr %context)
          store i8 1, ptr %slot
          call void @may_jump()
          %other = load i8, ptr %slot
          store ptr %slot, ptr @kept
          call void @may_jump()
          ret void
        }",
        expect![[""]],
    );
}

#[test]
fn an_invoke_leads_only_on_its_normal_edge() {
    check(
        "declare i8 @pure() memory(none)
        declare i32 @personality(...)
        define void @f() personality ptr @personality {
          %first = invoke i8 @pure() to label %normal unwind label %pad
        normal:
          %second = call i8 @pure()
          ret void
        pad:
          %caught = landingpad { ptr, i32 } cleanup
          %other = call i8 @pure()
          ret void
        }",
        expect![[r#"
            @f %second = %first (same-call)
        "#]],
    );
}

#[test]
fn calloc_returns_zeros() {
    check(
        "declare ptr @calloc(i64, i64)
        declare ptr @malloc(i64)
        define void @f() {
          %zeroed = call ptr @calloc(i64 1, i64 4)
          %zero = load i32, ptr %zeroed
          %raw = call ptr @malloc(i64 4)
          %other = load i32, ptr %raw
          ret void
        }",
        expect![[r#"
            @f %zero = 0 (written)
        "#]],
    );
}

#[test]
fn equal_operands_are_not_all_that_a_call_depends_on() {
    check(
        "declare ptr @llvm.preserve.array.access.index.p0.p0(ptr, i32, i32) memory(none)
        declare ptr @llvm.addressofreturnaddress.p0() memory(none)
        declare i32 @pure(i32) memory(none)
        declare i32 @variadic(...) memory(none)
        define ptr @frame() {
          %place = call ptr @llvm.addressofreturnaddress.p0()
          ret ptr %place
        }
        define void @f(ptr %p, ptr %callee, i8 %x, i32 %n) {
          %byte = call ptr @llvm.preserve.array.access.index.p0.p0(ptr elementtype(i8) %p, i32 0, i32 1)
          %other.word = call ptr @llvm.preserve.array.access.index.p0.p0(ptr elementtype(i64) %p, i32 0, i32 1)
          %short = call i32 (...) @variadic(ptr byval(i8) %p) memory(none)
          %other.long = call i32 (...) @variadic(ptr byval(i64) %p) memory(none)
          %signed = call i32 (...) @variadic(i8 signext %x) memory(none)
          %other.unsigned = call i32 (...) @variadic(i8 zeroext %x) memory(none)
          %unknown = call i32 %callee(i32 %n) memory(none)
          %other.choice = call i32 %callee(i32 %n) memory(none)
          %plain = call i32 @pure(i32 %n)
          %same = call i32 @pure(i32 %n)
          %shallow = call ptr @frame()
          %array = alloca i8, i32 %n
          %other.deep = call ptr @frame()
          %folded = call i1 @llvm.is.constant.i32(i32 %n)
          %other.folded = call i1 @llvm.is.constant.i32(i32 %n)
          ret void
        }",
        expect![[r#"
            @f %same = %plain (same-call)
        "#]],
    );
}
