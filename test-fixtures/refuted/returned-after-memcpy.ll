; The pointer goes from one slot to another by memcpy, and is returned from there.

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define ptr @relay(ptr %p, i32 %index) {
  %first = alloca [2 x ptr]
  %second = alloca [2 x ptr]
  %place = getelementptr ptr, ptr %first, i32 %index
  store ptr %p, ptr %place
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %place, i64 8, i1 false)
  %copy = load ptr, ptr %second
  ret ptr %copy
}
