; @hand_over publishes %p and waits while another thread fills it in. With
; readnone or argmem: none, GVN makes @caller return 0.
; NEVER: @hand_over %p no-write
; NEVER: @hand_over %p no-read
; NEVER: @hand_over no-write-argmem
; NEVER: @with_fence %p no-write
@job = global ptr null
@done = global i32 0
define void @hand_over(ptr %p) {
entry:
  store atomic ptr %p, ptr @job release, align 8
  br label %wait
wait:
  %d = load atomic i32, ptr @done acquire, align 4
  %z = icmp eq i32 %d, 0
  br i1 %z, label %wait, label %out
out:
  ret void
}

define void @with_fence(ptr %p) {
entry:
  fence release
  store atomic ptr %p, ptr @job monotonic, align 8
  br label %wait
wait:
  %d = load atomic i32, ptr @done monotonic, align 4
  %z = icmp eq i32 %d, 0
  br i1 %z, label %wait, label %out
out:
  fence acquire
  ret void
}

define i32 @caller() {
  %x = alloca i32
  store i32 0, ptr %x
  call void @hand_over(ptr %x)
  %v = load i32, ptr %x
  ret i32 %v
}
