; LLVM declares the parameter `captures(none)`, yet lowers the call to an offset from it.
; NEVER: @set %handle no-write
; NEVER: @set no-write-argmem
declare ptr @llvm.coro.promise(ptr captures(none), i32, i1) nounwind memory(none)

define void @set(ptr %handle) {
  %promise = call ptr @llvm.coro.promise(ptr %handle, i32 4, i1 false)
  store i32 7, ptr %promise
  ret void
}
