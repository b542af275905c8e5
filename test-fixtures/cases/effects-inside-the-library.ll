; What looks like computation may take a lock, or read the locale's files.
target triple = "x86_64-unknown-linux-gnu"

@number = constant [3 x i8] c"%d\00"
@message = constant [3 x i8] c"%m\00"

declare i32 @snprintf(ptr, i64, ptr, ...)
declare i32 @vsnprintf(ptr, i64, ptr, ptr)
declare i32 @pthread_spin_trylock(ptr)

; EFFECTS: @prints_a_number may never never
define void @prints_a_number(ptr %out, ptr %list) {
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %out, i64 9, ptr @number, i32 1)
  call i32 @vsnprintf(ptr %out, i64 9, ptr @number, ptr %list)
  ret void
}

; EFFECTS: @prints_a_message may may never
define void @prints_a_message(ptr %out) {
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %out, i64 9, ptr @message)
  ret void
}

; EFFECTS: @prints_anything may may never
define void @prints_anything(ptr %out, ptr %format, ptr %list) {
  call i32 @vsnprintf(ptr %out, i64 9, ptr %format, ptr %list)
  ret void
}

; EFFECTS: @one_word never never never
define void @one_word(ptr %p) {
  atomicrmw add ptr %p, i64 1 seq_cst
  ret void
}

; EFFECTS: @four_words never may never
define void @four_words(ptr %p) {
  store atomic i256 0, ptr %p seq_cst, align 32
  ret void
}

; EFFECTS: @misaligned never may never
define void @misaligned(ptr %p) {
  load atomic i64, ptr %p seq_cst, align 1
  ret void
}

; EFFECTS: @tries_once never never never
define i32 @tries_once(ptr %lock) {
  %error = call i32 @pthread_spin_trylock(ptr %lock)
  ret i32 %error
}

; EFFECTS: @keeps_trying never may never
define void @keeps_trying(ptr %lock) {
  br label %again
again:
  %error = call i32 @tries_once(ptr %lock)
  %is_held = icmp ne i32 %error, 0
  br i1 %is_held, label %again, label %done
done:
  ret void
}

; EFFECTS: @hooked unknown unknown unknown
define void @hooked() "instrument-function-entry-inlined"="__cyg_profile_func_enter" {
  ret void
}
