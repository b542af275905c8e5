; The written argmem covers the variadic pointer. Intersecting it with a deduced
; "other memory only" leaves memory(none) on a function that stores.
; NEVER: @set no-write-argmem
; NEVER: @fill %p no-write
declare void @llvm.va_start.p0(ptr)
define void @set(i32 %n, ...) memory(argmem: readwrite) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  %q = va_arg ptr %ap, ptr
  store i32 1, ptr %q
  ret void
}

define void @fill(ptr %p) {
  call void (i32, ...) @set(i32 1, ptr %p)
  ret void
}
