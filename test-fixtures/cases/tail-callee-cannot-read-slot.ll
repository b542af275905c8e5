; A tail callee must not touch the slots of its caller.
; NEVER: @maybe %p dereferenceable
define internal i32 @maybe(ptr %p, i1 %c) noinline {
entry:
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %p, align 1
  br label %b
b:
  %r = phi i32 [%v, %a], [0, %entry]
  ret i32 %r
}
define i32 @main() {
  %a = alloca i32
  %r = tail call i32 @maybe(ptr %a, i1 false)
  ret i32 %r
}
