; Under a bundle, a call may return or write anything.
; DIFFERENT: @deopt %b %x
; DIFFERENT: @invariant %a %b
define i32 @k() { ret i32 5 }
define i32 @id(i32 %x) { ret i32 %x }
define i32 @deopt(i32 %x) {
  %a = call i32 @k() [ "deopt"() ]
  %b = call i32 @id(i32 %x) [ "deopt"() ]
  ret i32 %a
}
declare ptr @llvm.invariant.start.p0(i64, ptr)
define i32 @invariant(ptr %p, ptr %q) {
  %a = load i32, ptr %p
  %t = call ptr @llvm.invariant.start.p0(i64 1, ptr %q) [ "unknown"(ptr %p) ]
  %b = load i32, ptr %p
  ret i32 %b
}
