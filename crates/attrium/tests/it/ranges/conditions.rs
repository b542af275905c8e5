//! What branches, switches, selects, assumptions and accesses prove, and what they do not.

use expect_test::expect;

use super::check;

/// `setup` defines `%c`, on which control goes to `%yes` or `%no`.
fn branch(setup: &str) -> String {
    format!(
        "declare {{i8, i1}} @llvm.uadd.with.overflow.i8(i8, i8)
        declare i8 @llvm.ctpop.i8(i8)
        define void @f(i8 %x, i8 range(i8 0, 50) %y, i1 %flag) {{
          {setup}
          br i1 %c, label %yes, label %no
        yes:
          ret void
        no:
          ret void
        }}"
    )
}

#[test]
fn conditions_bound_their_operands() {
    let conditions = [
        "%c = icmp ugt i8 10, %x",
        "%c = icmp ult i8 %x, %y",
        "%c = icmp samesign ugt i8 %x, 5",
        "%a = add i8 %x, -48  %c = icmp ult i8 %a, 10",
        "%a = and i8 %x, -16  %c = icmp eq i8 %a, 32",
        "%a = or i8 %x, %y  %c = icmp ult i8 %a, 8",
        "%a = lshr i8 %x, 4  %c = icmp eq i8 %a, 1",
        "%a = zext i8 %x to i32  %c = icmp eq i32 %a, 5",
        "%a = call i8 @llvm.ctpop.i8(i8 %x)  %c = icmp eq i8 %a, 1",
        "%a = icmp sgt i8 %x, 0  %b = icmp slt i8 %x, 9  %c = and i1 %a, %b",
        "%a = icmp eq i8 %x, 1  %b = icmp eq i8 %x, 3  %c = select i1 %a, i1 true, i1 %b",
        "%a = icmp ult i8 %x, 4  %b = xor i1 %a, true  %c = or i1 %b, %flag",
        "%a = call {i8, i1} @llvm.uadd.with.overflow.i8(i8 %x, i8 200)  %c = extractvalue {i8, i1} %a, 1",
        "%c = trunc nuw i8 %x to i1",
        "%a = trunc i8 %x to i4  %c = icmp eq i4 %a, 0",
        "%a = icmp ult i8 %x, 4  %c = freeze i1 %a",
    ];
    let report = conditions.map(|setup| {
        let (db, module) = super::load(&branch(setup));
        format!(
            "{setup}\n    {}\n",
            super::answers(&db, module, "x@yes x@no").trim_end().replace('\n', "; ")
        )
    });
    expect![[r#"
        %c = icmp ugt i8 10, %x
            x@yes: 0..=9; x@no: 10..=255
        %c = icmp ult i8 %x, %y
            x@yes: 0..=48; x@no: unknown
        %c = icmp samesign ugt i8 %x, 5
            x@yes: 6..=127; x@no: 0..=5
        %a = add i8 %x, -48  %c = icmp ult i8 %a, 10
            x@yes: 48..=57; x@no: not 48..=57
        %a = and i8 %x, -16  %c = icmp eq i8 %a, 32
            x@yes: 32..=47; x@no: not 32..=47
        %a = or i8 %x, %y  %c = icmp ult i8 %a, 8
            x@yes: 0..=7; x@no: unknown
        %a = lshr i8 %x, 4  %c = icmp eq i8 %a, 1
            x@yes: 16..=31; x@no: not 16..=31
        %a = zext i8 %x to i32  %c = icmp eq i32 %a, 5
            x@yes: 5; x@no: != 5
        %a = call i8 @llvm.ctpop.i8(i8 %x)  %c = icmp eq i8 %a, 1
            x@yes: 1..=128; x@no: unknown
        %a = icmp sgt i8 %x, 0  %b = icmp slt i8 %x, 9  %c = and i1 %a, %b
            x@yes: 1..=8; x@no: not 1..=8
        %a = icmp eq i8 %x, 1  %b = icmp eq i8 %x, 3  %c = select i1 %a, i1 true, i1 %b
            x@yes: 1..=3; x@no: != 1
        %a = icmp ult i8 %x, 4  %b = xor i1 %a, true  %c = or i1 %b, %flag
            x@yes: unknown; x@no: 0..=3
        %a = call {i8, i1} @llvm.uadd.with.overflow.i8(i8 %x, i8 200)  %c = extractvalue {i8, i1} %a, 1
            x@yes: 56..=255; x@no: 0..=55
        %c = trunc nuw i8 %x to i1
            x@yes: 1; x@no: 0
        %a = trunc i8 %x to i4  %c = icmp eq i4 %a, 0
            x@yes: 0..=240; x@no: != 0
        %a = icmp ult i8 %x, 4  %c = freeze i1 %a
            x@yes: unknown; x@no: unknown
    "#]].assert_eq(&report.concat());
}

#[test]
fn earlier_results_follow_their_operands() {
    let setup = "%wide = zext i8 %x to i32  %gap = sub nsw i8 %y, %x  %again = icmp sge i8 %x, %y  %c = icmp slt i8 %x, %y";
    check(
        &branch(setup),
        "wide@no gap@yes again@yes again@no",
        expect![[r#"
        wide@no: 0..=127
        gap@yes: 1..=127
        again@yes: false
        again@no: true
    "#]],
    );
}

#[test]
fn a_shared_target_learns_nothing() {
    check(
        "define void @f(i8 %x) {
          %c = icmp ult i8 %x, 4
          br i1 %c, label %both, label %both
        both:
          br i1 undef, label %left, label %right
        left:
          ret void
        right:
          ret void
        }",
        "x@both x@left x@right",
        expect![[r#"
            x@both: unknown
            x@left: unknown
            x@right: unknown
        "#]],
    );
}

#[test]
fn a_branch_narrows_a_visible_undef_only_once_it_is_frozen() {
    let unset = "%v = select i1 %flag, i8 %x, i8 undef  %frozen = freeze i8 %v";
    check(
        &branch(&format!("{unset}  %c = icmp ult i8 %v, 10")),
        "v@yes",
        expect!["v@yes: unknown\n"],
    );
    check(
        &branch(&format!("{unset}  %c = icmp ult i8 %frozen, 10")),
        "v@yes frozen@yes",
        expect!["v@yes: unknown\nfrozen@yes: 0..=9\n"],
    );
}

#[test]
fn switches_bound_cases_and_default() {
    check(
        "define void @f(i8 range(i8 0, 8) %x) {
          switch i8 %x, label %other [ i8 0, label %low  i8 1, label %low  i8 2, label %other
                                       i8 7, label %top  i8 9, label %never ]
        low:
          br label %join
        other:
          br label %join
        join:
          ret void
        top:
          ret void
        never:
          ret void
        }",
        "x@low x@other x@join x@top x@never",
        expect![[r#"
            x@low: 0..=1
            x@other: 2..=6
            x@join: 0..=6
            x@top: 7
            x@never: unreachable
        "#]],
    );
}

#[test]
fn a_phi_of_conditions_is_seen_through() {
    check(
        "define void @f(i32 %x) {
        entry:
          %low = icmp sge i32 %x, 0
          br i1 %low, label %second, label %end
        second:
          %high = icmp slt i32 %x, 10
          br label %end
        end:
          %both = phi i1 [ false, %entry ], [ %high, %second ]
          br i1 %both, label %yes, label %no
        yes:
          ret void
        no:
          ret void
        }",
        "x@end x@yes x@no",
        expect![[r#"
            x@end: unknown
            x@yes: 0..=9
            x@no: >= 10 unsigned
        "#]],
    );
}

#[test]
fn selects_need_a_condition_without_undef() {
    check(
        "define void @f(i8 noundef %x, i8 %maybe_undef) {
          %negative = icmp slt i8 %x, 0
          %negated = sub nsw i8 0, %x
          %abs = select i1 %negative, i8 %negated, i8 %x
          %floor = select i1 %negative, i8 0, i8 %x
          %large = icmp sgt i8 %floor, 9
          %clamp = select i1 %large, i8 9, i8 %floor
          %small = icmp ult i8 %maybe_undef, 9
          %not_a_min = select i1 %small, i8 %maybe_undef, i8 9
          %low = and i8 %x, 7
          %kept = freeze i8 %low
          %sum = add nuw i8 %x, 100
          %lost = freeze i8 %sum
          ret void
        }",
        "abs clamp not_a_min kept sum lost",
        expect![[r#"
            abs: 0..=127
            clamp: 0..=9
            not_a_min: unknown
            kept: 0..=7
            sum: 100..=255
            lost: unknown
        "#]],
    );
}

#[test]
fn arithmetic_follows_the_condition_of_a_select() {
    let modulo = |attribute| {
        format!(
            "define void @f(i32 {attribute} %x) {{
              %rest = srem i32 %x, 60
              %negative = icmp slt i32 %rest, 0
              %fix = select i1 %negative, i32 60, i32 0
              %modulo = add i32 %fix, %rest
              ret void
            }}"
        )
    };
    check(&modulo("noundef"), "modulo", expect!["modulo: 0..=59\n"]);
    check(&modulo(""), "modulo", expect!["modulo: -59..=119\n"]);
}

#[test]
fn a_freeze_follows_only_a_value_that_decided_a_branch() {
    let setup = "%frozen = freeze i8 %x  %sum = add nuw i8 %x, 250  %frozen_sum = freeze i8 %sum  %c = icmp ult i8 %x, 10";
    check(
        &branch(setup),
        "frozen@yes frozen_sum@yes",
        expect![[r#"
        frozen@yes: 0..=9
        frozen_sum@yes: unknown
    "#]],
    );
}

#[test]
fn assumptions_reach_back_only_over_what_must_continue() {
    check(
        "declare void @llvm.assume(i1)
        declare void @may_exit()
        define void @f(i8 %x) {
          %early = add i8 %x, 1
          call void @may_exit()
          %late = add i8 %x, 2
          %small = icmp ult i8 %x, 8
          call void @llvm.assume(i1 %small)
          br label %next
        next:
          ret void
        }",
        "x early late early@next",
        expect![[r#"
            x: unknown
            early: unknown
            late: 2..=9
            early@next: 1..=8
        "#]],
    );
}

#[test]
fn accesses_prove_pointers_non_null() {
    let body = "{
          %field = getelementptr inbounds i8, ptr %read, i64 4
          %value = load i8, ptr %field
          %anywhere = getelementptr i8, ptr %moved, i64 4
          store i8 %value, ptr %anywhere
          store volatile i8 0, ptr %volatile
          store i8 0, ptr addrspace(1) %far
          %loaded = load ptr, ptr %field, !nonnull !{}
          %is_null = icmp eq ptr %tested, null
          br i1 %is_null, label %yes, label %no
        yes:
          ret void
        no:
          ret void
        }";
    let header =
        "define void @f(ptr %read, ptr %moved, ptr %volatile, ptr addrspace(1) %far, ptr %tested)";
    check(
        &format!("{header} {body}"),
        "read read@no moved@no volatile@no far@no loaded tested@yes tested@no",
        expect![[r#"
        read: unknown
        read@no: != null
        moved@no: unknown
        volatile@no: unknown
        far@no: unknown
        loaded: != null
        tested@yes: null
        tested@no: != null
    "#]],
    );
    check(
        &format!("{header} null_pointer_is_valid {body}"),
        "read@no tested@no",
        expect![[r#"
        read@no: unknown
        tested@no: != null
    "#]],
    );
}

#[test]
fn huge_widths_are_unknown() {
    check(
        "define void @f(i256 %x, i8388608 %y) {
          %wide = lshr i256 %x, 250
          %huge = and i8388608 %y, 1
          ret void
        }",
        "wide huge",
        expect![[r#"
            wide: 0..=63
            huge: unknown
        "#]],
    );
}

#[test]
fn a_branch_narrows_the_value_that_is_defined_just_before_it() {
    check(
        "define i8 @f(i8 %x) {
        entry:
          %small = icmp ult i8 %x, 10
          %next = add i8 %x, 1
          br i1 %small, label %yes, label %no
        yes:
          ret i8 %next
        no:
          ret i8 0
        }",
        "next@yes",
        expect![[r#"
            next@yes: 1..=10
        "#]],
    );
}
