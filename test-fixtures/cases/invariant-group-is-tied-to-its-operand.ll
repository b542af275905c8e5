; `!invariant.group` says nothing of another value that holds the same pointer.
; DIFFERENT: @f %v 1
define ptr @getPointer(ptr %p) { ret ptr %p }
define i8 @f(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  store i8 2, ptr %p
  %q = call ptr @getPointer(ptr %p)
  %v = load i8, ptr %q, !invariant.group !0
  ret i8 %v
}
!0 = !{}
