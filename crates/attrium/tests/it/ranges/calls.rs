//! Ranges that pass through calls, stack slots and constant tables, and what an edit reruns.

use attrium::Database;
use expect_test::expect;

use super::{answers, check, function, load};

#[test]
fn results_come_from_exact_callees_outside_the_cycle() {
    check(
        "define i8 @digit(i8 %x) { %r = urem i8 %x, 10  ret i8 %r }
        define weak i8 @replaceable() { ret i8 1 }
        declare range(i8 3, 6) i8 @promised()
        define ptr @object() { ret ptr @digit }
        define i8 @f(i8 %x) {
          %exact = call i8 @digit(i8 %x)
          %weak = call i8 @replaceable()
          %declared = call i8 @promised()
          %mistyped = call i8 @digit(i16 0)
          %pointer = call ptr @object()
          %more = icmp eq i8 %weak, 0
          br i1 %more, label %again, label %out
        again:
          %recursive = call i8 @f(i8 %x)
          ret i8 %recursive
        out:
          ret i8 %exact
        }",
        "exact weak declared mistyped recursive pointer",
        expect![[r#"
            exact: 0..=9
            weak: unknown
            declared: 3..=5
            mistyped: unknown
            recursive: unknown
            pointer: != null
        "#]],
    );
}

#[test]
fn arguments_need_every_call_site() {
    let callers = "
        define internal void @relay(i8 %x) { call void @f(i8 %x)  ret void }
        define void @main() { call void @relay(i8 3)  call void @f(i8 5)  ret void }";
    let local = "define internal void @f(i8 %x) {
        br i1 undef, label %again, label %out
        again: call void @f(i8 %x)  ret void
        out: ret void }";
    let variants = [
        ("local", local.to_owned()),
        ("external", local.replace("internal ", "")),
        ("address taken", format!("{local}\n@table = global ptr @f")),
        (
            "mistyped call",
            format!("{local}\ndefine void @odd() {{ call void @f(i16 0)  ret void }}"),
        ),
        ("undef", format!("{local}\ndefine void @odd() {{ call void @f(i8 undef)  ret void }}")),
        ("broken caller", format!("{local}\ndefine void @odd() {{ call void @f(i8 5)  ret }}")),
    ];
    let report = variants.map(|(name, ir)| {
        let mut db = Database::new();
        let module = db.add_module("test.ll", ir + callers).unwrap();
        format!("{name}: {}", answers(&db, module, "x"))
    });
    expect![[r#"
        local: x: 3..=5
        external: x: unknown
        address taken: x: unknown
        mistyped call: x: unknown
        undef: x: unknown
        broken caller: x: unknown
    "#]]
    .assert_eq(&report.concat());
}

#[test]
fn stack_slots_carry_ranges_until_they_escape() {
    check(
        "declare void @take(ptr)
        define void @f(i32 %n) {
        entry:
          %slot = alloca i32
          %shared = alloca i32
          store i32 0, ptr %slot
          store i32 0, ptr %shared
          br label %test
        test:
          %i = load i32, ptr %slot
          %more = icmp slt i32 %i, 8
          br i1 %more, label %body, label %exit
        body:
          %same = load i32, ptr %slot
          %next = add nsw i32 %same, 1
          store i32 %next, ptr %slot
          call void @take(ptr %shared)
          br label %test
        exit:
          %escaped = load i32, ptr %shared
          ret void
        }",
        "i same escaped",
        expect![[r#"
            i: 0..=8
            same: 0..=7
            escaped: unknown
        "#]],
    );
}

#[test]
fn constant_tables_bound_what_is_loaded() {
    check(
        r#"@bytes = constant [4 x i8] c"\03\09\05\64"
        @pairs = constant [2 x {i8, i32}] [{i8, i32} {i8 1, i32 -7}, {i8, i32} {i8 2, i32 7}]
        @holes = constant [2 x i8] [i8 1, i8 undef]
        @mutable = global [2 x i8] [i8 1, i8 2]
        @weak = weak constant [2 x i8] [i8 1, i8 2]
        define void @f(i64 %i) {
          %low = and i64 %i, 1
          %p0 = getelementptr inbounds i8, ptr @bytes, i64 %i
          %any = load i8, ptr %p0
          %p1 = getelementptr i8, ptr @bytes, i64 %low
          %first_two = load i8, ptr %p1
          %p2 = getelementptr inbounds [2 x {i8, i32}], ptr @pairs, i64 0, i64 %i, i32 1
          %field = load i32, ptr %p2
          %p3 = getelementptr inbounds i8, ptr @holes, i64 %i
          %hole = load i8, ptr %p3
          %p4 = getelementptr inbounds i8, ptr @mutable, i64 %i
          %changing = load i8, ptr %p4
          %p5 = getelementptr inbounds i8, ptr @weak, i64 %i
          %replaced = load i8, ptr %p5
          %volatile = load volatile i8, ptr %p0
          ret void
        }"#,
        "any first_two field hole changing replaced volatile",
        expect![[r#"
            any: 3..=100
            first_two: 3..=9
            field: -7..=7
            hole: unknown
            changing: unknown
            replaced: unknown
            volatile: unknown
        "#]],
    );
}

#[test]
fn an_edit_reruns_only_where_a_changed_range_reaches() {
    let (mut db, module) = load(
        "define i8 @leaf(i8 %x) { %r = and i8 %x, 7  ret i8 %r }
        define internal void @sink(i8 %x) { ret void }
        define void @unrelated(i8 %x) { ret void }
        define void @f(i8 %x) { %r = call i8 @leaf(i8 %x)  call void @sink(i8 %r)  ret void }
        define void @top() { call void @f(i8 0)  ret void }",
    );
    let mut solved_after = |leaf: &str| {
        db.replace_function(
            function(&db, module, "leaf"),
            &format!("define i8 @leaf(i8 %x) {{ {leaf} }}"),
        )
        .unwrap();
        db.log_reruns(true);
        db.functions(module)
            .unwrap()
            .into_iter()
            .for_each(|each| drop(db.value_ranges(each).unwrap()));
        let solved = db.take_reruns().into_iter().filter(|rerun| rerun.query == "value_ranges");
        solved.filter_map(|rerun| rerun.symbol).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(solved_after("%r = and i8 %x, 7  ret i8 %r"), "leaf sink unrelated f top");
    assert_eq!(solved_after("%renamed = and i8 %x, 7  ret i8 %renamed"), "");
    // A caller solves so small a body again for its own arguments, but not one that loads.
    assert_eq!(solved_after("%r = urem i8 %x, 8  ret i8 %r"), "leaf f");
    let loading = |operation| format!("%v = load i8, ptr @top  %r = {operation}  ret i8 %r");
    assert_eq!(solved_after(&loading("and i8 %v, 7")), "leaf f");
    assert_eq!(solved_after(&loading("urem i8 %v, 8")), "leaf");
    assert_eq!(solved_after(&loading("urem i8 %v, 9")), "leaf sink f");
}
