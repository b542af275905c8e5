//! What branches, switches and assumes imply.

use expect_test::expect;

use super::check;

#[test]
fn a_branch_speaks_for_the_blocks_that_its_edge_dominates() {
    check(
        "define void @f(i8 %x, i8 %y) {
        entry:
          %less = icmp ult i8 %x, %y
          %small = icmp ult i8 %x, 10
          %both = select i1 %less, i1 %small, i1 false
          br i1 %both, label %yes, label %join
        yes:
          %differs = icmp ne i8 %y, %x
          %large = icmp ugt i8 %x, 20
          %other.signed = icmp slt i8 %x, %y
          br label %join
        join:
          %other.differs = icmp ne i8 %y, %x
          ret void
        }
        define void @one_target(i8 %x) {
          %zero = icmp eq i8 %x, 0
          br i1 %zero, label %next, label %next
        next:
          %other = add i8 %x, 1
          ret void
        }",
        expect![[r#"
            @f %differs = true (condition)
            @f %large = false (condition)
        "#]],
    );
}

#[test]
fn switches_and_assumes() {
    check(
        "define void @switch(i8 %x) {
          switch i8 %x, label %rest [ i8 1, label %one  i8 2, label %shared  i8 3, label %shared ]
        one:
          %two = add i8 %x, 1
          ret void
        shared:
          %other = add i8 %x, 1
          ret void
        rest:
          %excluded = icmp eq i8 %x, 2
          ret void
        }
        declare void @may_exit()
        declare void @llvm.assume(i1)
        define void @assume(i8 %x) {
          %other = add i8 %x, 1
          call void @may_exit()
          %five = icmp eq i8 %x, 5
          call void @llvm.assume(i1 %five)
          %six = add i8 %x, 1
          ret void
        }
        define void @never_left(i1 %c) {
        entry:
          br i1 %c, label %impossible, label %join
        impossible:
          call void @llvm.assume(i1 false)
          br label %join
        join:
          %one = phi i8 [ 1, %entry ], [ 2, %impossible ]
          ret void
        }",
        expect![[r#"
            @switch %two = 2 (simplified)
            @switch %excluded = false (condition)
            @assume %six = 6 (simplified)
            @never_left %one = 1 (one-input)
        "#]],
    );
}

#[test]
fn only_equal_integers_stand_in_for_each_other() {
    check(
        "define void @f(ptr %p, ptr %q, i8 %x, i8 %y) {
          %from_p = getelementptr i8, ptr %p, i64 1
          %from_x = mul i8 %x, 3
          %pointers = icmp eq ptr %p, %q
          %integers = icmp eq i8 %x, %y
          %both = and i1 %pointers, %integers
          br i1 %both, label %yes, label %no
        yes:
          %other.from_q = getelementptr i8, ptr %q, i64 1
          %ordered = icmp ule ptr %q, %p
          %from_y = mul i8 %y, 3
          ret void
        no:
          ret void
        }",
        expect![[r#"
            @f %ordered = true (condition)
            @f %from_y = %from_x (same-operation)
        "#]],
    );
}

#[test]
fn a_condition_says_nothing_about_the_next_iteration() {
    check(
        "define void @f(i8 %start) {
        entry:
          br label %loop
        loop:
          %i = phi i8 [ %start, %entry ], [ %next, %loop ]
          %next = mul i8 %i, %start
          %other.small = icmp ult i8 %i, 10
          br i1 %other.small, label %loop, label %out
        out:
          ret void
        }",
        expect![[""]],
    );
}

#[test]
fn pointers_that_cannot_be_null() {
    check(
        "@g = global [2 x i8] zeroinitializer
        @h = global i8 0
        @maybe = extern_weak global i8
        define void @f(ptr %p, ptr %q, ptr %r) {
          %slot = alloca [4 x i8]
          %end = getelementptr i8, ptr %slot, i64 4
          %beyond = getelementptr i8, ptr %slot, i64 5
          %below = icmp ult ptr %slot, %end
          %other.beyond = icmp ult ptr %slot, %beyond
          %apart = icmp eq ptr @g, @h
          %other.adjacent = icmp eq ptr getelementptr (i8, ptr @g, i64 2), @h
          %other.weak = icmp eq ptr @maybe, null
          %dangling = icmp eq ptr inttoptr (i64 8 to ptr), null
          %other.before = icmp ugt ptr %p, null
          store i8 0, ptr %p
          %accessed = icmp eq ptr %p, null
          store volatile i8 0, ptr %q
          %other.volatile = icmp eq ptr %q, null
          %plain = getelementptr i8, ptr %r, i64 1
          store i8 0, ptr %plain
          %other.plain = icmp eq ptr %r, null
          ret void
        }
        define void @null_is_valid(ptr %p) null_pointer_is_valid {
          store i8 0, ptr %p
          %other = icmp eq ptr %p, null
          ret void
        }",
        expect![[r#"
            @f %below = true (promised)
            @f %apart = false (promised)
            @f %dangling = false (promised)
            @f %accessed = false (condition)
        "#]],
    );
}
