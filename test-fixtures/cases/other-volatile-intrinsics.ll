; memset.pattern and the matrix loads and stores have a volatile flag too, which
; overrides the attributes that LLVM prints on their declarations.
; NEVER: @pattern %p no-capture-address
; NEVER: @pattern no-write-inaccessiblemem
; NEVER: @pattern willreturn
; NEVER: @matrix nosync
; NEVER: @matrix %p no-capture-address
declare void @llvm.experimental.memset.pattern.p0.i32.i64(ptr writeonly captures(none), i32, i64, i1 immarg) nocallback nofree nounwind willreturn memory(argmem: write)
declare <4 x i32> @llvm.matrix.column.major.load.v4i32.i64(ptr captures(none), i64, i1 immarg, i32 immarg, i32 immarg) nocallback nofree nosync nounwind willreturn memory(argmem: read)
define void @pattern(ptr %p) {
  call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr %p, i32 1, i64 4, i1 true)
  ret void
}

define <4 x i32> @matrix(ptr %p) {
  %v = call <4 x i32> @llvm.matrix.column.major.load.v4i32.i64(ptr %p, i64 2, i1 true, i32 2, i32 2)
  ret <4 x i32> %v
}
