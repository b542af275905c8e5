; A variadic pointer is used as whatever is taken from the list, in the callee or in those that it hands the list to.
; HOLDS: @to_reader %p no-capture-address
; HOLDS: @to_reader %p no-write
; NEVER: @to_reader %p no-read
; HOLDS: @to_ignorer %p no-read
; HOLDS: @to_lowered %p no-capture-provenance
; NEVER: @to_lowered %p no-write
; NEVER: @to_keeper %p no-capture-provenance
; NEVER: @to_integer %p no-capture-provenance
; NEVER: @to_copier %p nofree
; NEVER: @to_leaker %p no-capture-provenance
; NEVER: @to_thunk %p no-capture-provenance
; HOLDS: @logs_text %p no-capture-address
; HOLDS: @logs_text %p no-write
; NEVER: @logs_count %p no-write
; HOLDS: @logs_by_value %p no-write
; NEVER: @logs_by_other_format %p no-write
; HOLDS: @logs_by_fixed_format %p no-write
; NEVER: @inside_a_struct %p no-capture-provenance

@kept = global ptr null
@text = private constant [3 x i8] c"%s\00"
@count = private constant [3 x i8] c"%n\00"

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_copy.p0(ptr, ptr)
declare void @llvm.va_end.p0(ptr)
declare i32 @vprintf(ptr, ptr)
declare void @free(ptr)
declare void @unknown(ptr)

define void @reader(i32 %n, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  %q = va_arg ptr %ap, ptr
  %v = load ptr, ptr %q
  store ptr %v, ptr @kept
  call void @llvm.va_end.p0(ptr %ap)
  ret void
}

define void @to_reader(ptr %p) {
  call void (i32, ...) @reader(i32 1, ptr %p)
  ret void
}

define void @ignorer(i32 %n, ...) {
  ret void
}

define void @to_ignorer(ptr %p) {
  call void (i32, ...) @ignorer(i32 1, ptr %p)
  ret void
}

define void @take_and_write(ptr %ap) {
entry:
  %offset = load i32, ptr %ap
  %fits = icmp ule i32 %offset, 40
  br i1 %fits, label %register, label %stack
register:
  %field = getelementptr inbounds i8, ptr %ap, i64 16
  %saved = load ptr, ptr %field
  %here = getelementptr i8, ptr %saved, i32 %offset
  %next = add i32 %offset, 8
  store i32 %next, ptr %ap
  br label %done
stack:
  %overflow = getelementptr inbounds i8, ptr %ap, i64 8
  %there = load ptr, ptr %overflow
  %after = getelementptr i8, ptr %there, i64 8
  store ptr %after, ptr %overflow
  br label %done
done:
  %place = phi ptr [ %here, %register ], [ %there, %stack ]
  %argument = load ptr, ptr %place
  store i8 0, ptr %argument
  ret void
}

define void @lowered(i32 %n, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  call void @take_and_write(ptr %ap)
  ret void
}

define void @to_lowered(ptr %p) {
  call void (i32, ...) @lowered(i32 1, ptr %p)
  ret void
}

define void @keeper(i32 %n, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  %q = va_arg ptr %ap, ptr
  store ptr %q, ptr @kept
  ret void
}

define void @to_keeper(ptr %p) {
  call void (i32, ...) @keeper(i32 1, ptr %p)
  ret void
}

define void @take_integer(ptr %ap) {
entry:
  %offset = load i32, ptr %ap
  %fits = icmp ule i32 %offset, 40
  br i1 %fits, label %register, label %stack
register:
  %field = getelementptr inbounds i8, ptr %ap, i64 16
  %saved = load ptr, ptr %field
  %here = getelementptr i8, ptr %saved, i32 %offset
  %next = add i32 %offset, 8
  store i32 %next, ptr %ap
  br label %done
stack:
  %overflow = getelementptr inbounds i8, ptr %ap, i64 8
  %there = load ptr, ptr %overflow
  %after = getelementptr i8, ptr %there, i64 8
  store ptr %after, ptr %overflow
  br label %done
done:
  %place = phi ptr [ %here, %register ], [ %there, %stack ]
  %argument = load i64, ptr %place
  store i64 %argument, ptr @kept
  ret void
}

define void @integer(i32 %n, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  call void @take_integer(ptr %ap)
  ret void
}

define void @to_integer(ptr %p) {
  call void (i32, ...) @integer(i32 1, ptr %p)
  ret void
}

define void @copier(i32 %n, ...) {
  %copy = alloca [24 x i8], align 16
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  call void @llvm.va_copy.p0(ptr %copy, ptr %ap)
  %q = va_arg ptr %copy, ptr
  call void @free(ptr %q)
  ret void
}

define void @to_copier(ptr %p) {
  call void (i32, ...) @copier(i32 1, ptr %p)
  ret void
}

define void @leaker(i32 %n, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  call void @unknown(ptr %ap)
  ret void
}

define void @to_leaker(ptr %p) {
  call void (i32, ...) @leaker(i32 1, ptr %p)
  ret void
}

define void @thunk(i32 %n, ...) {
  musttail call void (i32, ...) @keeper(i32 %n, ...)
  ret void
}

define void @to_thunk(ptr %p) {
  call void (i32, ...) @thunk(i32 1, ptr %p)
  ret void
}

define void @vlog(ptr %format, ptr %ap) {
  call i32 @vprintf(ptr %format, ptr %ap)
  ret void
}

define void @log(ptr %format, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  call void @vlog(ptr %format, ptr %ap)
  ret void
}

define void @logs_text(ptr %p) {
  call void (ptr, ...) @log(ptr @text, ptr %p)
  ret void
}

define void @logs_count(ptr %p) {
  call void (ptr, ...) @log(ptr @count, ptr %p)
  ret void
}

define void @by_value(ptr %format, ...) {
  %ap = alloca ptr
  call void @llvm.va_start.p0(ptr %ap)
  %area = load ptr, ptr %ap
  call void @vlog(ptr %format, ptr %area)
  ret void
}

define void @logs_by_value(ptr %p) {
  call void (ptr, ...) @by_value(ptr @text, ptr %p)
  ret void
}

define void @other_format(ptr %format, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  call i32 @vprintf(ptr @count, ptr %ap)
  ret void
}

define void @logs_by_other_format(ptr %p) {
  call void (ptr, ...) @other_format(ptr @text, ptr %p)
  ret void
}

define void @fixed_format(i32 %n, ...) {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  call i32 @vprintf(ptr @text, ptr %ap)
  ret void
}

define void @logs_by_fixed_format(ptr %p) {
  call void (i32, ...) @fixed_format(i32 1, ptr %p)
  ret void
}

define void @inside_a_struct(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  call void (i32, ...) @keeper(i32 1, ptr byval(ptr) %s)
  ret void
}
