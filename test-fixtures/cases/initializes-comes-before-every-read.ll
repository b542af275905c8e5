; Under `initializes` an early read gives poison, an early atomic or volatile write is undefined, and a byte that is
; not written becomes `undef`.
; HOLDS: @after_call %p initializes
; HOLDS: @or_panic %p initializes
; HOLDS: @through_callee %p initializes
; HOLDS: @spilled %p initializes
; NEVER: @escaped %p initializes
; NEVER: @read_at_index %p initializes
; NEVER: @read_through_phi %p initializes
; NEVER: @atomic_first %p initializes
; NEVER: @volatile_only %p initializes
; NEVER: @hidden_atomic %p initializes
; NEVER: @moved_onto_itself %p initializes
; NEVER: @unknown_length %p initializes
; NEVER: @caught %p initializes
; NEVER: @by_value %p initializes
; NEVER: @twice %p initializes
; NEVER: @stored_back %p initializes
; NEVER: @side_entry %p initializes
; NEVER: @recursive %p initializes

@kept = global ptr null

declare void @unknown()
declare void @abort() noreturn
declare void @writes(ptr writeonly captures(none))
declare void @fills(ptr captures(none) initializes((0, 4)), ptr captures(none))
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i32 @__gxx_personality_v0(...)

define void @after_call(ptr %p) {
  call void @unknown()
  store i32 0, ptr %p
  ret void
}

define void @or_panic(ptr %p, i1 %fine) {
  br i1 %fine, label %write, label %panic
write:
  store i32 0, ptr %p
  ret void
panic:
  call void @abort()
  unreachable
}

define void @through_callee(ptr %p) {
  call void @after_call(ptr %p)
  ret void
}

define void @spilled(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %again = load ptr, ptr %slot
  store i32 0, ptr %again
  ret void
}

define void @escaped(ptr %p) {
  store ptr %p, ptr @kept
  call void @unknown()
  store i32 0, ptr %p
  ret void
}

define i8 @read_at_index(ptr %p, i64 %i) {
  %at = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  store i32 0, ptr %p
  ret i8 %v
}

define i32 @read_through_phi(ptr %p, ptr %q, i1 %c) {
  %either = select i1 %c, ptr %p, ptr %q
  %v = load i32, ptr %either
  store i32 0, ptr %p
  ret i32 %v
}

define void @atomic_first(ptr %p) {
  store atomic i32 1, ptr %p unordered, align 4
  store i32 0, ptr %p
  ret void
}

define void @volatile_only(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)
  ret void
}

define void @hidden_atomic(ptr %p) {
  call void @writes(ptr %p)
  store i32 0, ptr %p
  ret void
}

define void @moved_onto_itself(ptr %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 4, i1 false)
  ret void
}

define void @unknown_length(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}

define void @caught(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @after_call(ptr %p) to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

define void @own_copy(ptr byval(i32) %p) {
  store i32 0, ptr %p
  ret void
}

define void @by_value(ptr %p) {
  call void @own_copy(ptr byval(i32) %p)
  ret void
}

define void @twice(ptr %p) {
  call void @fills(ptr %p, ptr %p)
  ret void
}

define void @stored_back(ptr writable dereferenceable(4) %p) {
  call void @unknown()
  store i32 0, ptr %p
  ret void
}

define void @side_entry(ptr %p, i1 %c, i1 %d) {
  br i1 %c, label %write, label %other
write:
  store i32 0, ptr %p
  br label %join
join:
  br i1 %d, label %other, label %done
other:
  br label %join
done:
  ret void
}

define void @recursive(ptr %p, i1 %c) {
  br i1 %c, label %again, label %done
again:
  call void @recursive(ptr %p, i1 false)
  br label %done
done:
  ret void
}
