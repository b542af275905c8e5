; Argument memory is what pointer arguments point to, and a vector of pointers is not one.
; NEVER: @set no-write-other
; NEVER: @scatter no-write-other
; NEVER: @gather no-read-other
; HOLDS: @gather no-write-other
define void @set(<2 x ptr> %v) {
  %p = extractelement <2 x ptr> %v, i32 0
  store i32 1, ptr %p
  ret void
}

define void @scatter(<2 x ptr> %v) {
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> splat (i32 1), <2 x ptr> %v, <2 x i1> splat (i1 true))
  ret void
}

define <2 x i32> @gather(<2 x ptr> %v) {
  %r = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %v, <2 x i1> splat (i1 true), <2 x i32> poison)
  ret <2 x i32> %r
}
