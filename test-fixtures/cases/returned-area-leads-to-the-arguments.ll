; A helper that returns the place of the next argument lets its caller do anything with that argument.
; NEVER: @passes %p no-write

declare void @llvm.va_start.p0(ptr)

define ptr @next_place(ptr %ap) {
  %area = load ptr, ptr %ap
  %next = getelementptr i8, ptr %area, i64 8
  store ptr %next, ptr %ap
  ret ptr %area
}

define void @writes(i32 %n, ...) {
  %ap = alloca ptr
  call void @llvm.va_start.p0(ptr %ap)
  %place = call ptr @next_place(ptr %ap)
  %argument = load ptr, ptr %place
  store i32 1, ptr %argument
  ret void
}

define void @passes(ptr %p) {
  call void (i32, ...) @writes(i32 0, ptr %p)
  ret void
}
