; The argument is poison, and dereferenceable implies noundef.
; NEVER: @ignore %p dereferenceable
@g = global [16 x i8] zeroinitializer, align 64
define internal i32 @ignore(ptr %p) noinline { ret i32 42 }
define i32 @main() {
  %s = alloca ptr
  store ptr getelementptr (i8, ptr @g, i64 1), ptr %s
  %v = load ptr, ptr %s, !align !{i64 64}
  %r = call i32 @ignore(ptr %v)
  ret i32 %r
}
