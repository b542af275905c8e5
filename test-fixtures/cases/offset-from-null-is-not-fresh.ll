; An offset from null spells an integer address, as origins.rs itself says, so
; the result is not a fresh allocation.
; NEVER: @from_int ret noalias
define ptr @from_int(i64 %a) {
  %p = getelementptr i8, ptr null, i64 %a
  ret ptr %p
}
