; `range` and `nofpclass` make poison of what they leave out, and `undef` may be any value.
; HOLDS: @clamp ret range
; NEVER: @clamp_undef ret range
; NEVER: @one_or_undef ret range
; NEVER: @counted ret range
; NEVER: @depth ret range
; HOLDS: @given %known range
; NEVER: @given %open range
; HOLDS: @converted ret nofpclass
; NEVER: @float_or_undef ret nofpclass
; NEVER: @quotient ret nofpclass
; NEVER: @heap ret dereferenceable_or_null
; NEVER: @own_slot ret dereferenceable_or_null
; NEVER: @freed %p dereferenceable_or_null

declare noalias dereferenceable_or_null(8) ptr @allocate()
declare void @free(ptr)

define i8 @clamp(i8 noundef %x) {
  %big = icmp ugt i8 %x, 9
  %v = select i1 %big, i8 9, i8 %x
  ret i8 %v
}

define i8 @clamp_undef(i8 %x) {
  %big = icmp ugt i8 %x, 9
  %v = select i1 %big, i8 9, i8 %x
  ret i8 %v
}

define i8 @one_or_undef(i1 %c) {
  %v = select i1 %c, i8 1, i8 undef
  ret i8 %v
}

define i8 @counted(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %again = icmp ne i8 %i, %n
  br i1 %again, label %loop, label %done
done:
  ret i8 %i
}

define i8 @depth(i8 %n) {
  %zero = icmp eq i8 %n, 0
  br i1 %zero, label %done, label %more
more:
  %less = add i8 %n, -1
  %below = call i8 @depth(i8 %less)
  %v = add i8 %below, 1
  ret i8 %v
done:
  ret i8 0
}

define internal void @given(i8 %known, i8 %open) {
  ret void
}

define void @caller() {
  call void @given(i8 1, i8 1)
  call void @given(i8 3, i8 undef)
  ret void
}

define double @converted(i32 %x) {
  %v = sitofp i32 %x to double
  ret double %v
}

define double @float_or_undef(i1 %c) {
  %v = select i1 %c, double 1.0, double undef
  ret double %v
}

define double @quotient(double %x, double %y) {
  %v = fdiv double %x, %y
  ret double %v
}

define ptr @heap() {
  %p = call ptr @allocate()
  call void @free(ptr %p)
  ret ptr %p
}

define ptr @own_slot(i1 noundef %c) {
  %slot = alloca i64
  %v = select i1 %c, ptr %slot, ptr null
  ret ptr %v
}

define void @freed(ptr %p) {
  %none = icmp eq ptr %p, null
  br i1 %none, label %done, label %use
use:
  store i64 0, ptr %p
  call void @free(ptr %p)
  br label %done
done:
  ret void
}
