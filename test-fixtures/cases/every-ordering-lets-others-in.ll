; Every kind of ordering exposes inaccessible memory and other threads' frees. So does a callee
; that may take a lock in its argument, and a barrier ends what a load has seen.
; NEVER: @exchange no-write-inaccessiblemem
; NEVER: @exchange nofree
; NEVER: @failing_exchange no-write-inaccessiblemem
; NEVER: @failing_exchange nofree
; NEVER: @signal_fence no-write-inaccessiblemem
; NEVER: @take_lock nofree
; DIFFERENT: @across_barrier %before %after
; HOLDS: @relaxed no-write-inaccessiblemem
; HOLDS: @relaxed nofree
; HOLDS: @fill_lock nofree
; HOLDS: @exchange %p nofree

@lock = global i32 0

declare void @acquire(ptr nofree) memory(argmem: readwrite)
declare void @fill(ptr nofree) nosync memory(argmem: readwrite)
declare void @barrier() convergent memory(none)

define void @exchange(ptr %p) {
  %old = atomicrmw xchg ptr %p, i32 1 acq_rel
  ret void
}

define void @failing_exchange(ptr %p) {
  %old = cmpxchg ptr %p, i32 0, i32 1 monotonic acquire
  ret void
}

define void @signal_fence() {
  fence syncscope("singlethread") acquire
  ret void
}

define void @relaxed(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret void
}

define void @take_lock() {
  call void @acquire(ptr @lock)
  ret void
}

define void @fill_lock() {
  call void @fill(ptr @lock)
  ret void
}

define i32 @across_barrier() convergent {
  %before = load i32, ptr @lock
  call void @barrier()
  %after = load i32, ptr @lock
  %change = sub i32 %after, %before
  ret i32 %change
}
