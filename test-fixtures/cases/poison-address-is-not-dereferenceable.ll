; The address leaves the object on its way, which makes it poison.
; NEVER: @ignore %p dereferenceable
@g = global [16 x i8] zeroinitializer
define internal i32 @ignore(ptr %p) noinline { ret i32 42 }
define i32 @main() {
  %m = getelementptr inbounds [16 x i8], ptr @g, i64 2, i64 -32
  %r = call i32 @ignore(ptr %m)
  ret i32 %r
}
