; Small offsets that are not `inbounds` can add up to a lap of the address space: 256 + 256 * (2^56 - 1) is 0.
; NEVER: @f %p no-write
; HOLDS: @inbounds %p no-write

define void @f(ptr %p) {
entry:
  %slot = alloca [64 x ptr]
  store ptr %p, ptr %slot
  %start = getelementptr inbounds i8, ptr %slot, i64 256
  br label %loop
loop:
  %at = phi ptr [ %start, %entry ], [ %next, %loop ]
  %i = phi i32 [ 1, %entry ], [ %j, %loop ]
  %next = getelementptr i8, ptr %at, i64 72057594037927935
  %j = add i32 %i, 1
  %is_last = icmp eq i32 %i, 256
  br i1 %is_last, label %done, label %loop
done:
  %q = load ptr, ptr %next
  store i8 7, ptr %q
  ret void
}

define void @inbounds(ptr %p, ptr %other) {
  %slot = alloca [64 x ptr]
  store ptr %p, ptr %slot
  %far = getelementptr inbounds i8, ptr %slot, i64 256
  store ptr %other, ptr %far
  call void @write_far(ptr %slot)
  ret void
}

define void @write_far(ptr %holder) {
  %far = getelementptr inbounds i8, ptr %holder, i64 256
  %q = load ptr, ptr %far
  store i8 7, ptr %q
  ret void
}
