; Not capturing a slot says nothing about the pointers in it: what matters is
; what the callee does with what it loads, field by field.
; HOLDS: @lend %p no-capture-provenance
; HOLDS: @lend %p no-write
; NEVER: @lend %p no-read
; HOLDS: @lend_pair %safe no-capture-provenance
; NEVER: @lend_pair %stolen no-capture-provenance
; NEVER: @lend_to_declaration %p no-capture-provenance
; NEVER: @lend_and_take_back %p no-write
; HOLDS: @lend_and_take_back %p no-capture-provenance
; HOLDS: @flag_is_only_read no-write-other
; NEVER: @flag_may_be_set no-write-other

@sink = global ptr null

declare void @opaque(ptr readonly captures(none))

define i8 @peek(ptr %slot) {
  %p = load ptr, ptr %slot
  %v = load i8, ptr %p
  ret i8 %v
}

define void @steal_second(ptr %pair) {
  %field = getelementptr inbounds i8, ptr %pair, i64 8
  %p = load ptr, ptr %field
  store ptr %p, ptr @sink
  ret void
}

define ptr @fetch(ptr %slot) {
  %p = load ptr, ptr %slot
  ret ptr %p
}

define i1 @look(ptr %flag) {
  %v = load i1, ptr %flag
  ret i1 %v
}

define void @set(ptr %flag) {
  store i1 true, ptr %flag
  ret void
}

define i8 @lend(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %v = call i8 @peek(ptr %slot)
  ret i8 %v
}

define void @lend_pair(ptr %safe, ptr %stolen) {
  %pair = alloca [2 x ptr]
  %second = getelementptr inbounds i8, ptr %pair, i64 8
  store ptr %safe, ptr %pair
  store ptr %stolen, ptr %second
  call void @steal_second(ptr %pair)
  ret void
}

define void @lend_to_declaration(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  call void @opaque(ptr %slot)
  ret void
}

define void @lend_and_take_back(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %back = call ptr @fetch(ptr %slot)
  store i8 0, ptr %back
  ret void
}

define void @flag_is_only_read() {
entry:
  %flag = alloca i1
  store i1 false, ptr %flag
  %seen = call i1 @look(ptr %flag)
  %now = load i1, ptr %flag
  br i1 %now, label %write, label %done
write:
  store ptr null, ptr @sink
  br label %done
done:
  ret void
}

define void @flag_may_be_set() {
entry:
  %flag = alloca i1
  store i1 false, ptr %flag
  call void @set(ptr %flag)
  %now = load i1, ptr %flag
  br i1 %now, label %write, label %done
write:
  store ptr null, ptr @sink
  br label %done
done:
  ret void
}
