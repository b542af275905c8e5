; A checked function may abort, and trying a lock may take a system call.
target triple = "x86_64-unknown-linux-gnu"

declare i64 @__read_chk(i32, ptr, i64, i64)
declare void @__longjmp_chk(ptr, i32)
declare i32 @pthread_mutex_init(ptr, ptr)
declare i32 @pthread_mutex_trylock(ptr)
declare i32 @pthread_rwlock_tryrdlock(ptr)

; EFFECTS: @reads never may may
define void @reads(ptr %p, i64 %n) {
  %r = call i64 @__read_chk(i32 0, ptr %p, i64 %n, i64 8)
  ret void
}

; EFFECTS: @jumps never may may
define void @jumps(ptr %p) {
  call void @__longjmp_chk(ptr %p, i32 1)
  unreachable
}

; EFFECTS: @makes_a_mutex never may never
define void @makes_a_mutex(ptr %p, ptr %kind) {
  %r = call i32 @pthread_mutex_init(ptr %p, ptr %kind)
  ret void
}

; EFFECTS: @tries_a_mutex never may never
define void @tries_a_mutex(ptr %p) {
  %r = call i32 @pthread_mutex_trylock(ptr %p)
  ret void
}

; EFFECTS: @tries_to_read never may never
define void @tries_to_read(ptr %p) {
  %r = call i32 @pthread_rwlock_tryrdlock(ptr %p)
  ret void
}
