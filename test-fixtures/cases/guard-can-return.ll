; A failing guard deoptimises and returns from the function, with a value that
; the runtime picks.
; NEVER: @spin noreturn
; NEVER: @same %p returned
declare void @llvm.experimental.guard(i1, ...)
define void @spin(ptr %f) {
entry:
  br label %l
l:
  %c = load volatile i1, ptr %f
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  br label %l
}

define ptr @same(ptr %p, i1 %c) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  ret ptr %p
}
