; An unknown bundle may write anything, whatever the call's own target is.
; DIFFERENT: @f %before %after

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i8 @f(ptr %p) {
  %before = load i8, ptr %p
  %later = getelementptr i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %later, i8 0, i64 4, i1 false) [ "unknown"(ptr %p) ]
  %after = load i8, ptr %p
  %r = sub i8 %before, %after
  ret i8 %r
}
