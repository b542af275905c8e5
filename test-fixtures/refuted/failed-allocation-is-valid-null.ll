; Where null is valid, a failed allocation is an address that other pointers can have too.

declare ptr @malloc(i64)
define i32 @f0(ptr %p0, i16 %p1, i16 %p2, i32 %p3) null_pointer_is_valid {
  %v1 = call ptr @malloc(i64 32)
  %v8 = getelementptr { ptr, ptr, i32, i32, ptr }, ptr %v1, i32 0, i32 2
  %v15 = load i32, ptr %v8, align 1
  %v24 = getelementptr { ptr, ptr, i32, i32, ptr }, ptr null, i32 0, i32 2
  store i32 2, ptr %v24, align 1
  %v34 = load i32, ptr %v8, align 1
  ret i32 2048
}
