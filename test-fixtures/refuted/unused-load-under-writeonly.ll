; Under `writeonly` a load gives poison whether or not it is used, so the two are equal.

define void @reads(ptr writeonly %p) {
  %used = load i32, ptr %p, align 1
  %next = add i32 %used, 1
  %unused = load i32, ptr %p, align 1
  ret void
}
