; A `va_start` that is not followed still starts a list.
; NEVER: @passes %p no-write

declare void @llvm.va_start.p0(ptr)

define void @writes(i32 %n, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap) [ "deopt"() ]
  %argument = va_arg ptr %ap, ptr
  store i32 1, ptr %argument
  ret void
}

define void @passes(ptr %p) {
  call void (i32, ...) @writes(i32 0, ptr %p)
  ret void
}
