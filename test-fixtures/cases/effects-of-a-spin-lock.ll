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

define i8 @same(i8 %x) {
  ret i8 %x
}

; EFFECTS: @polls_beside_calls never may never
define void @polls_beside_calls(ptr %flag) {
  br label %again
again:
  %seen = load atomic i8, ptr %flag acquire, align 1
  %copy = call i8 @same(i8 %seen)
  call void asm sideeffect "", "~{memory}"()
  %is_clear = icmp eq i8 %copy, 0
  br i1 %is_clear, label %again, label %done
done:
  ret void
}

; EFFECTS: @tests_at_the_top never may never
define void @tests_at_the_top(ptr %flag) {
entry:
  br label %test
test:
  %seen = phi i8 [ 0, %entry ], [ %next, %again ]
  %is_clear = icmp eq i8 %seen, 0
  br i1 %is_clear, label %again, label %done
again:
  %next = load volatile i8, ptr %flag
  br label %test
done:
  ret void
}

; EFFECTS: @follows_a_list never never never
define void @follows_a_list(ptr %head) {
entry:
  br label %again
again:
  %node = phi ptr [ %head, %entry ], [ %next, %again ]
  %next = load atomic ptr, ptr %node acquire, align 8
  %is_last = icmp eq ptr %next, null
  br i1 %is_last, label %done, label %again
done:
  ret void
}

; One way round does nothing but poll, and the loop has two entries.
; EFFECTS: @takes_when_free never may never
define void @takes_when_free(ptr %count, i1 %c) {
  br i1 %c, label %look, label %back
look:
  %old = load atomic i8, ptr %count monotonic, align 1
  %is_held = icmp slt i8 %old, 0
  br i1 %is_held, label %back, label %take
take:
  %new = add i8 %old, 1
  %pair = cmpxchg ptr %count, i8 %old, i8 %new acquire monotonic
  %is_done = extractvalue { i8, i1 } %pair, 1
  br i1 %is_done, label %done, label %back
back:
  br label %look
done:
  ret void
}

define i1 @is_ready(ptr byval(ptr) %holder) {
  %flag = load ptr, ptr %holder
  %seen = load atomic i8, ptr %flag acquire, align 1
  %r = icmp ne i8 %seen, 0
  ret i1 %r
}

; A call that copies its argument is not inlined.
; EFFECTS: @polls_by_a_call never may never
define void @polls_by_a_call(ptr %holder) {
  br label %again
again:
  %is_ready = call i1 @is_ready(ptr byval(ptr) %holder)
  br i1 %is_ready, label %done, label %again
done:
  ret void
}

; EFFECTS: @locks_one_bit never may never
define void @locks_one_bit(ptr %word) {
  br label %again
again:
  %old = load atomic i8, ptr %word monotonic, align 1
  %free = and i8 %old, -2
  %held = or i8 %old, 1
  %pair = cmpxchg ptr %word, i8 %free, i8 %held acquire monotonic
  %is_done = extractvalue { i8, i1 } %pair, 1
  br i1 %is_done, label %done, label %again
done:
  ret void
}

; The inner loop counts, and the outer one waits.
; EFFECTS: @scans_until_set never may never
define void @scans_until_set(ptr %flags) {
  br label %restart
restart:
  br label %look
look:
  %index = phi i64 [ 0, %restart ], [ %next, %step ]
  %flag = getelementptr i8, ptr %flags, i64 %index
  %seen = load atomic i8, ptr %flag acquire, align 1
  %is_set = icmp ne i8 %seen, 0
  br i1 %is_set, label %done, label %step
step:
  %next = add i64 %index, 1
  %is_last = icmp eq i64 %next, 4
  br i1 %is_last, label %restart, label %look
done:
  ret void
}

; EFFECTS: @awaits_its_turn never may never
define void @awaits_its_turn(ptr %turn, ptr %mine) {
  br label %again
again:
  %wanted = load i8, ptr %mine
  %pair = cmpxchg ptr %turn, i8 %wanted, i8 -1 acquire monotonic
  %is_done = extractvalue { i8, i1 } %pair, 1
  br i1 %is_done, label %done, label %again
done:
  ret void
}
