; `%s` reads and `%n` writes. `%p` prints an address, from which `scanf` can make the pointer again.
; HOLDS: @prints %p no-capture-address
; HOLDS: @prints %p no-write
; HOLDS: @prints %p nofree
; NEVER: @prints %p no-read
; HOLDS: @counts %p no-capture-provenance
; NEVER: @counts %p no-write
; HOLDS: @counts %q no-write
; NEVER: @shows %p no-capture-provenance
; NEVER: @as_number %p no-capture-address
; NEVER: @by_position %p no-write
; NEVER: @shifted %q no-write
; NEVER: @any_format %p no-write
; NEVER: @any_format %p no-capture-provenance
; NEVER: @changeable %p no-write
; HOLDS: @scans %p no-capture-address
; NEVER: @scans %p no-write
; NEVER: @unknown_callee %p nofree

@text = private constant [9 x i8] c"%d: %.*s\00"
@count = private constant [5 x i8] c"%s%n\00"
@address = private constant [3 x i8] c"%p\00"
@number = private constant [4 x i8] c"%lx\00"
@position = private constant [9 x i8] c"%2$s%1$n\00"
@float = private constant [7 x i8] c"%f%n%s\00"
@variable = global [3 x i8] c"%s\00"

declare i32 @printf(ptr, ...)
declare i32 @sscanf(ptr, ptr, ...)
declare i32 @log(ptr, ...)

define void @prints(ptr %p) {
  call i32 (ptr, ...) @printf(ptr @text, i32 1, i32 2, ptr %p)
  ret void
}

define void @counts(ptr %p, ptr %q) {
  call i32 (ptr, ...) @printf(ptr @count, ptr %q, ptr %p)
  ret void
}

define void @shows(ptr %p, ptr %q) {
  call i32 (ptr, ...) @printf(ptr @count, ptr %q, ptr %q)
  call i32 (ptr, ...) @printf(ptr @address, ptr %p)
  ret void
}

define void @as_number(ptr %p) {
  call i32 (ptr, ...) @printf(ptr @number, ptr %p)
  ret void
}

define void @by_position(ptr %p, ptr %q) {
  call i32 (ptr, ...) @printf(ptr @position, ptr %p, ptr %q)
  ret void
}

define void @shifted(ptr %p, ptr %q) {
  call i32 (ptr, ...) @printf(ptr @float, ptr %q, ptr %p, ptr %p)
  ret void
}

define void @any_format(ptr %f, ptr %p) {
  call i32 (ptr, ...) @printf(ptr %f, ptr %p)
  ret void
}

define void @changeable(ptr %p) {
  call i32 (ptr, ...) @printf(ptr @variable, ptr %p)
  ret void
}

define void @scans(ptr %f, ptr %p) {
  call i32 (ptr, ptr, ...) @sscanf(ptr %f, ptr %f, ptr %p)
  ret void
}

define void @unknown_callee(ptr %p) {
  call i32 (ptr, ...) @log(ptr @text, i32 1, i32 2, ptr %p)
  ret void
}
