; Memory that a call may have mapped need not have been there on entry.
; NEVER: @after_growing %p dereferenceable
; NEVER: @after_callee_grows %p dereferenceable
; HOLDS: @after_growing %p nonnull
; HOLDS: @after_assuming %p dereferenceable

target triple = "wasm32"

declare i32 @llvm.wasm.memory.grow.i32(i32, i32) nocallback nofree nosync nounwind willreturn
declare void @llvm.assume(i1)

define void @after_growing(ptr %p) {
  %pages = call i32 @llvm.wasm.memory.grow.i32(i32 0, i32 1)
  store i32 1, ptr %p
  ret void
}

define void @after_callee_grows(ptr %p, ptr %q) {
  call void @after_growing(ptr %q)
  store i32 1, ptr %p
  ret void
}

define void @after_assuming(ptr %p, i1 %c) {
  call void @llvm.assume(i1 %c)
  store i32 1, ptr %p
  ret void
}
