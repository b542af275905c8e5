; A coroutine returns at its suspend points, whether or not it is marked `presplitcoroutine`.
; NEVER: @generate noreturn
; NEVER: @main noreturn
declare ptr @resume(ptr, i1 zeroext)
declare noalias ptr @allocate(i32)
declare void @release(ptr)

define ptr @generate(ptr %buffer) {
  %id = call token @llvm.coro.id.retcon(i32 8, i32 4, ptr %buffer, ptr @resume, ptr @allocate, ptr @release)
  %handle = call ptr @llvm.coro.begin(token %id, ptr null)
  %unwinds = call i1 (...) @llvm.coro.suspend.retcon.i1()
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  unreachable
}

define i32 @main() {
  %buffer = alloca [8 x i8], align 4
  %next = call ptr @generate(ptr %buffer)
  ret i32 7
}
