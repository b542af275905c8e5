; Each promises what its specification and its common implementations all do.
; HOLDS: @describes norecurse
; NEVER: @describes nofree
; HOLDS: @seeks norecurse
; NEVER: @seeks nosync
; NEVER: @controls %p no-capture-provenance
; HOLDS: @formats_time %p no-capture-address
; HOLDS: @formats_time %time no-write
; NEVER: @locks %p no-capture-provenance
; HOLDS: @casts %p no-capture-except-return
; NEVER: @allocates no-write-other
; HOLDS: @allocates nounwind

declare ptr @strerror(i32)
declare i64 @lseek(i32, i64, i32)
declare i32 @fcntl(i32, i32, ...)
declare i64 @strftime(ptr, i64, ptr, ptr)
declare i32 @pthread_mutex_lock(ptr)
declare ptr @__dynamic_cast(ptr, ptr, ptr, i64)
declare ptr @_RNvCs1_7___rustc12___rust_alloc(i64, i64)

define void @describes() {
  call ptr @strerror(i32 1)
  ret void
}

define void @seeks() {
  call i64 @lseek(i32 0, i64 0, i32 0)
  ret void
}

define void @controls(i32 %command, ptr %p) {
  call i32 (i32, i32, ...) @fcntl(i32 0, i32 %command, ptr %p)
  ret void
}

define void @formats_time(ptr %p, ptr %format, ptr %time) {
  call i64 @strftime(ptr %p, i64 9, ptr %format, ptr %time)
  ret void
}

define void @locks(ptr %p) {
  call i32 @pthread_mutex_lock(ptr %p)
  ret void
}

define ptr @casts(ptr %p, ptr %from, ptr %to) {
  %r = call ptr @__dynamic_cast(ptr %p, ptr %from, ptr %to, i64 0)
  ret ptr %r
}

define void @allocates() {
  call ptr @_RNvCs1_7___rustc12___rust_alloc(i64 1, i64 1)
  ret void
}
