; The only other copy of the result is in leaked memory, so `noalias` holds. The interpreter once counted it.
declare ptr @calloc(i64, i64)
declare ptr @malloc(i64)
define dereferenceable(8) ptr @f0(i4 %p0, i32 %p1) {
  %v38 = call ptr @malloc(i64 32)
  %v97 = call i32 @f1(ptr captures(none) %v38, ptr %v38, ptr %v38, i32 %p1)
  ret ptr %v38
}
define i32 @f1(ptr %p0, ptr %p1, ptr align 4 %p2, i32 %p3) {
  %v1 = call ptr @calloc(i64 1, i64 32)
  store ptr %p0, ptr %v1, align 1
  ret i32 %p3
}
