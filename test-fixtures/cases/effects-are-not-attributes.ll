; No attribute rules out an effect, and `unreachable` after a call does not make the call dead.
target triple = "x86_64-unknown-linux-gnu"

declare void @abort()
declare void @free(ptr)
declare i64 @read(i32, ptr, i64)
declare void @qsort(ptr, i64, i64, ptr)
declare i64 @strlen(ptr) nobuiltin
declare void @quiet() nounwind nofree nosync willreturn memory(none)
declare void @fail() noreturn

; EFFECTS: @cannot_unwind never never may
define void @cannot_unwind(i1 %bad) nounwind {
  br i1 %bad, label %stop, label %done
stop:
  call void @abort()
  unreachable
done:
  ret void
}

; EFFECTS: @promised unknown unknown unknown
define void @promised() {
  call void @quiet()
  ret void
}

; EFFECTS: @ends_somehow unknown unknown unknown
define void @ends_somehow() {
  call void @fail()
  unreachable
}

; EFFECTS: @reads never may never
define void @reads(ptr %p) {
  %n = call i64 @read(i32 0, ptr %p, i64 1)
  ret void
}

; EFFECTS: @own_library unknown unknown unknown
define i64 @own_library(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}

define available_externally i32 @tolower(i32 %c) {
  ret i32 %c
}

; EFFECTS: @uses_a_headers_copy never never never
define i32 @uses_a_headers_copy(i32 %c) {
  %lower = call i32 @tolower(i32 %c)
  ret i32 %lower
}

declare void @pthread_mutex_lock(i64, i64)

declare void @wait(i32)
declare i32 @pause() nobuiltin

; EFFECTS: @own_wait unknown unknown unknown
define void @own_wait() {
  call void @wait(i32 5)
  ret void
}

; EFFECTS: @own_pause unknown may unknown
define void @own_pause() {
  %r = call i32 @pause()
  ret void
}

; EFFECTS: @another_signature unknown unknown unknown
define void @another_signature() {
  call void @pthread_mutex_lock(i64 0, i64 0)
  ret void
}

define i32 @compare(ptr %a, ptr %b) {
  ret i32 0
}

; EFFECTS: @sorts may may never
define void @sorts(ptr %p) {
  call void @qsort(ptr %p, i64 4, i64 4, ptr @compare)
  ret void
}

; EFFECTS: @sorts_by_any may may unknown
define void @sorts_by_any(ptr %p, ptr %order) {
  call void @qsort(ptr %p, i64 4, i64 4, ptr %order)
  ret void
}

; EFFECTS: @replaceable may unknown unknown
define weak void @replaceable(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; EFFECTS: @assembly unknown unknown unknown
define void @assembly() {
  call void asm sideeffect "syscall", ""()
  ret void
}

; EFFECTS: @barrier never never never
define void @barrier() {
  call void asm sideeffect "", "~{memory}"()
  ret void
}

; Recursion alone adds nothing, and an effect goes all the way round a cycle.
; EFFECTS: @even never never never
define void @even() {
  call void @odd()
  ret void
}

define void @odd() {
  call void @even()
  ret void
}

; EFFECTS: @walk may never never
define void @walk(ptr %p, i1 %more) {
  br i1 %more, label %next, label %done
next:
  call void @prune(ptr %p, i1 false)
  br label %done
done:
  ret void
}

define void @prune(ptr %p, i1 %more) {
  call void @walk(ptr %p, i1 %more)
  call void @free(ptr %p)
  ret void
}
