; The attributes that LLVM gives most intrinsics do not rule out an effect of these.

declare i32 @llvm.wasm.memory.grow.i32(i32, i32) nocallback nofree nosync nounwind willreturn
declare void @llvm.amdgcn.s.sleep(i32 immarg) nocallback nofree nosync nounwind willreturn
declare void @llvm.icall.branch.funnel(...) nocallback nofree nosync nounwind willreturn
declare void @target()

@table = constant i8 0

; EFFECTS: @grows may may never
define void @grows() {
  %old = call i32 @llvm.wasm.memory.grow.i32(i32 0, i32 1)
  ret void
}

; EFFECTS: @sleeps never may never
define void @sleeps() {
  call void @llvm.amdgcn.s.sleep(i32 5)
  ret void
}

; EFFECTS: @dispatches unknown unknown unknown
define void @dispatches(ptr %p, ...) {
  musttail call void (...) @llvm.icall.branch.funnel(ptr %p, ptr @table, ptr @target, ...)
  ret void
}
