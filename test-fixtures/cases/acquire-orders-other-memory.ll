; An acquire makes another thread's writes to any shared memory visible, so the
; function is not argmem-only. LLVM 22's function-attrs says that it is, and GVN
; then folds the load in @reader to 1. A monotonic load orders nothing.
; NEVER: @wait no-write-other
; NEVER: @wait no-read-other
; HOLDS: @wait %flag no-write
; NEVER: @poll no-write-argmem
; HOLDS: @poll no-write-other
; HOLDS: @poll nosync
; NEVER: @poll_indirectly no-write-argmem
; DIFFERENT: @reader %before %after

@data = global i32 0
@ready = global i32 0

define void @wait(ptr %flag) noinline {
entry:
  br label %spin
spin:
  %seen = load atomic i32, ptr %flag acquire, align 4
  %not_yet = icmp eq i32 %seen, 0
  br i1 %not_yet, label %spin, label %done
done:
  ret void
}

define i32 @poll(ptr %flag) {
  %seen = load atomic i32, ptr %flag monotonic, align 4
  ret i32 %seen
}

define i32 @poll_indirectly(ptr %flag) {
  %seen = call i32 @poll(ptr %flag)
  ret i32 %seen
}

define i32 @reader() {
  store i32 1, ptr @data
  %before = load i32, ptr @data
  call void @wait(ptr @ready)
  %after = load i32, ptr @data
  ret i32 %after
}
