; These have a libc name but another signature, so the name proves nothing:
; sqrt is not float(float), fabsf not double(double), htons not i64(i8).
; NEVER: @a nounwind
; NEVER: @b no-write-other
; NEVER: @c willreturn
; NEVER: @d willreturn
declare float @sqrt(float)
declare double @fabsf(double)
declare i64 @htons(i8)
declare i1 @labs(i128)
define float @a(float %x) {
  %r = call float @sqrt(float %x)
  ret float %r
}

define double @b(double %x) {
  %r = call double @fabsf(double %x)
  ret double %r
}

define i64 @c(i8 %x) {
  %r = call i64 @htons(i8 %x)
  ret i64 %r
}

define i1 @d(i128 %x) {
  %r = call i1 @labs(i128 %x)
  ret i1 %r
}
