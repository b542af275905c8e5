; Storing back an integer made of a pointer's bytes drops that pointer's provenance.

define void @f2(ptr %p0, ptr %p1, i32 %p2) {
  %v5 = load i32, ptr %p0, align 1
  %v8 = load ptr, ptr %p0, align 1
  store i32 %v5, ptr %p0, align 1
  %v14 = load ptr, ptr %p0, align 1
  ret void
}
