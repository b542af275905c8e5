; Only the first step may wrap, but it moves where the stride of the second starts.
; MAY-BE: @f %v 7
@t = constant [6 x i8] c"\00\00\07\00\00\07"
define i8 @f(i64 %i) {
  %far = getelementptr i8, ptr @t, i64 -9223372036854775808
  %p = getelementptr nusw [3 x i8], ptr %far, i64 %i
  %v = load i8, ptr %p
  ret i8 %v
}
define i32 @main() {
  %v = call i8 @f(i64 -3074457345618258602)
  %r = zext i8 %v to i32
  ret i32 %r
}
