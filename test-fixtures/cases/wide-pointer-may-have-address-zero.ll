; The bits above the address may be all that is set.
; NEVER: @f ret nonnull
target datalayout = "p:128:128:128:64"
@g = global i8 0
define ptr @f(ptr %p) {
  %i = ptrtoint ptr %p to i128
  %c = icmp ne i128 %i, 0
  br i1 %c, label %a, label %b
a:
  ret ptr %p
b:
  ret ptr @g
}
