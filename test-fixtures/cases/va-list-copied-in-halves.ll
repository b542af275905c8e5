; A 32-bit load from a list may be half of an area's address.
; NEVER: @caller %p no-write

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@g = global i32 0

define i32 @sets(i32 %n, ...) {
  %ap = alloca [24 x i8], align 16
  %aq = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  %z = ptrtoint ptr @g to i64
  %a0 = load i32, ptr %ap
  store i32 %a0, ptr %aq
  %p4 = getelementptr i8, ptr %ap, i64 16
  %q4 = getelementptr i8, ptr %aq, i64 16
  %a4 = load i32, ptr %p4
  store i32 %a4, ptr %q4
  %p5 = getelementptr i8, ptr %ap, i64 20
  %q5 = getelementptr i8, ptr %aq, i64 20
  %a5 = load i32, ptr %p5
  store i32 %a5, ptr %q5
  %area = load ptr, ptr %q4
  %slot = getelementptr i8, ptr %area, i32 %a0
  %arg = load ptr, ptr %slot
  store i32 42, ptr %arg
  call void @llvm.va_end.p0(ptr %ap)
  ret i32 0
}

define void @caller(ptr %p) {
  call i32 (i32, ...) @sets(i32 0, ptr %p)
  ret void
}
