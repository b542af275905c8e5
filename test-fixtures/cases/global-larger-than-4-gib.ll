; `%p` may be `@big`.
; DIFFERENT: @f %v 1
@big = global [5000000000 x i8] zeroinitializer
define i8 @f(ptr %p) {
  store i8 1, ptr getelementptr (i8, ptr @big, i64 4500000000)
  %q = getelementptr inbounds i8, ptr %p, i64 4500000000
  store i8 2, ptr %q
  %v = load i8, ptr getelementptr (i8, ptr @big, i64 4500000000)
  ret i8 %v
}
