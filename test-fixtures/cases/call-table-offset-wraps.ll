; An earlier step wraps, so index -384307168202282325 reaches `@one`.
; DIFFERENT: @f %r 2
; MAY-BE: @f %r 1
@t = constant [3 x ptr] [ptr @two, ptr @one, ptr @two]
define i32 @one() { ret i32 1 }
define i32 @two() { ret i32 2 }
define i32 @f(i64 %i) {
  %far = getelementptr i8, ptr @t, i64 -9223372036854775808
  %p = getelementptr nusw [3 x ptr], ptr %far, i64 %i
  %fn = load ptr, ptr %p
  %r = call i32 %fn()
  ret i32 %r
}
