; A pointer passed through `...` is a pointer argument of the call. With
; argmem: none on @set, GVN makes @caller return 0 instead of 1.
; NEVER: @set no-write-argmem
; NEVER: @get no-read-argmem
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
define void @set(i32 %n, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  %q = va_arg ptr %ap, ptr
  store i32 1, ptr %q
  call void @llvm.va_end.p0(ptr %ap)
  ret void
}

define i32 @get(i32 %n, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  %q = va_arg ptr %ap, ptr
  %v = load i32, ptr %q
  call void @llvm.va_end.p0(ptr %ap)
  ret i32 %v
}

define i32 @caller() {
  %x = alloca i32
  store i32 0, ptr %x
  call void (i32, ...) @set(i32 1, ptr %x)
  %v = load i32, ptr %x
  ret i32 %v
}
