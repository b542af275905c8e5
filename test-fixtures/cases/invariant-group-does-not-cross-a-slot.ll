; A pointer that is loaded back from a stack slot is another value, to which `!invariant.group` does not carry over.
; DIFFERENT: @f %v 1
define i8 @f(ptr %p) {
  %slot = alloca ptr
  store i8 1, ptr %p, !invariant.group !0
  store i8 2, ptr %p
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot
  %v = load i8, ptr %q, !invariant.group !0
  ret i8 %v
}
!0 = !{}
