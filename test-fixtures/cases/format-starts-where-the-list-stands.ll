; A format's first conversion takes the next argument of the list, which need not be the first.
; NEVER: @after_taking %p no-write
; NEVER: @after_a_callee %p no-write
; NEVER: @after_an_offset %p no-write
; NEVER: @after_an_offset_in_the_callee %p no-write
; HOLDS: @twice %p no-write

@count = private constant [3 x i8] c"%n\00"
@text = private constant [3 x i8] c"%s\00"

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_copy.p0(ptr, ptr)
declare i32 @vprintf(ptr, ptr)

define void @takes(ptr %format, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  %tag = va_arg ptr %ap, ptr
  call i32 @vprintf(ptr %format, ptr %ap)
  ret void
}

define void @after_taking(ptr %tag, ptr %p) {
  call void (ptr, ...) @takes(ptr @count, ptr %tag, ptr %p)
  ret void
}

define void @skip(ptr %ap) {
  %tag = va_arg ptr %ap, ptr
  ret void
}

define void @lends(ptr %format, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  call void @skip(ptr %ap)
  call i32 @vprintf(ptr %format, ptr %ap)
  ret void
}

define void @after_a_callee(ptr %tag, ptr %p) {
  call void (ptr, ...) @lends(ptr @count, ptr %tag, ptr %p)
  ret void
}

define void @steps(ptr %format, ...) {
  %ap = alloca ptr
  call void @llvm.va_start.p0(ptr %ap)
  %area = load ptr, ptr %ap
  %rest = getelementptr i8, ptr %area, i64 8
  call i32 @vprintf(ptr %format, ptr %rest)
  ret void
}

define void @after_an_offset(ptr %tag, ptr %p) {
  call void (ptr, ...) @steps(ptr @count, ptr %tag, ptr %p)
  ret void
}

define void @print_rest(ptr %format, ptr %area) {
  %rest = getelementptr i8, ptr %area, i64 8
  call i32 @vprintf(ptr %format, ptr %rest)
  ret void
}

define void @passes(ptr %format, ...) {
  %ap = alloca ptr
  call void @llvm.va_start.p0(ptr %ap)
  %area = load ptr, ptr %ap
  call void @print_rest(ptr %format, ptr %area)
  ret void
}

define void @after_an_offset_in_the_callee(ptr %tag, ptr %p) {
  call void (ptr, ...) @passes(ptr @count, ptr %tag, ptr %p)
  ret void
}

define void @prints_twice(ptr %format, ...) {
  %ap = alloca [24 x i8], align 16
  %copy = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  call void @llvm.va_copy.p0(ptr %copy, ptr %ap)
  call i32 @vprintf(ptr %format, ptr %copy)
  call i32 @vprintf(ptr %format, ptr %ap)
  ret void
}

define void @twice(ptr %p) {
  call void (ptr, ...) @prints_twice(ptr @text, ptr %p)
  ret void
}
