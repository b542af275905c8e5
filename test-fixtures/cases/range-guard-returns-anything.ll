; A guard that fails leaves through its deoptimisation state, and the caller then
; gets whatever that computes.
; MAY-BE: @caller %r 2

declare void @llvm.experimental.guard(i1, ...)

define i32 @guarded(i1 %c) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  ret i32 1
}

define i32 @caller(i1 %c) {
  %r = call i32 @guarded(i1 %c)
  ret i32 %r
}
