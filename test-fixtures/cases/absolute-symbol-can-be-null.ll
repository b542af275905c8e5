; An !absolute_symbol global is a number that the linker picks, and this range
; includes zero.
; NEVER: @address ret nonnull
; NEVER: @branch no-write-other
@abs = external global i8, !absolute_symbol !0
@g = global i8 0
define ptr @address() {
  ret ptr @abs
}

define void @branch() {
  %z = icmp eq ptr @abs, null
  br i1 %z, label %a, label %b
a:
  store i8 1, ptr @g
  ret void
b:
  ret void
}

!0 = !{i64 0, i64 256}
