; A loop that only another thread can end is a wait. One that retries with what it has just seen is not.

; EFFECTS: @lock never may never
define void @lock(ptr %flag) {
  br label %again
again:
  %was = atomicrmw xchg ptr %flag, i8 1 acquire
  %is_held = icmp ne i8 %was, 0
  br i1 %is_held, label %again, label %done
done:
  ret void
}

; EFFECTS: @try_lock never never never
define i1 @try_lock(ptr %flag) {
  %pair = cmpxchg ptr %flag, i8 0, i8 1 acquire monotonic
  %is_taken = extractvalue { i8, i1 } %pair, 1
  ret i1 %is_taken
}

define void @lock_by_trying(ptr %flag) {
  br label %again
again:
  %is_taken = call i1 @try_lock(ptr %flag)
  br i1 %is_taken, label %done, label %again
done:
  ret void
}

; EFFECTS: @calls_lock never may never
define void @calls_lock(ptr %flag) {
  call void @lock_by_trying(ptr %flag)
  ret void
}

; EFFECTS: @doubles never never never
define void @doubles(ptr %counter) {
  br label %again
again:
  %old = load atomic i8, ptr %counter monotonic, align 1
  %new = shl i8 %old, 1
  %pair = cmpxchg ptr %counter, i8 %old, i8 %new acq_rel monotonic
  %is_done = extractvalue { i8, i1 } %pair, 1
  br i1 %is_done, label %done, label %again
done:
  ret void
}
