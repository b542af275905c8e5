; LLVM counts the lanes as the intrinsic's argument memory, but they are not `@hi`'s.
; NEVER: @hi no-write-other
declare void @llvm.experimental.vector.histogram.add.v2p0.i32(<2 x ptr>, i32, <2 x i1>) nounwind willreturn memory(argmem: readwrite)
define void @hi(<2 x ptr> %v) {
  call void @llvm.experimental.vector.histogram.add.v2p0.i32(<2 x ptr> %v, i32 1, <2 x i1> splat (i1 true))
  ret void
}
