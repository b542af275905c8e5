; A cancelled thread unwinds out of stream I/O and file-system calls. They, and a stream's lock,
; can also wait for a thread that frees memory.
; NEVER: @greet nounwind
; NEVER: @open_file nounwind
; NEVER: @exists nounwind
; NEVER: @close_directory nounwind
; NEVER: @lock nofree
; NEVER: @receive nofree
; HOLDS: @lock nounwind
; HOLDS: @format nounwind
; HOLDS: @format nofree

target triple = "x86_64-unknown-linux-gnu"

declare i32 @puts(ptr)
declare ptr @fopen(ptr, ptr)
declare i32 @access(ptr, i32)
declare i32 @closedir(ptr)
declare void @flockfile(ptr)
declare i64 @read(i32, ptr, i64)
declare i32 @snprintf(ptr, i64, ptr, ...)

define void @greet(ptr %text) {
  %status = call i32 @puts(ptr %text)
  ret void
}

define ptr @open_file(ptr %name, ptr %mode) {
  %file = call ptr @fopen(ptr %name, ptr %mode)
  ret ptr %file
}

define i32 @exists(ptr %name) {
  %status = call i32 @access(ptr %name, i32 0)
  ret i32 %status
}

define void @close_directory(ptr %directory) {
  %status = call i32 @closedir(ptr %directory)
  ret void
}

define void @lock(ptr %file) {
  call void @flockfile(ptr %file)
  ret void
}

define i64 @receive(i32 %pipe, ptr %buffer) {
  %count = call i64 @read(i32 %pipe, ptr %buffer, i64 1)
  ret i64 %count
}

define void @format(ptr %buffer, ptr %format) {
  %length = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %buffer, i64 8, ptr %format)
  ret void
}
