; vector.reverse, insert, extract and splice also take vectors of pointers,
; and their result holds copies of those pointers.
; NEVER: @reverse %p no-capture-provenance
; NEVER: @reverse_write %p no-write
; NEVER: @reverse_write no-write-argmem
; NEVER: @extract %p no-capture-provenance
; NEVER: @insert %p no-capture-provenance
declare <2 x ptr> @llvm.vector.reverse.v2p0(<2 x ptr>)
declare <2 x ptr> @llvm.vector.extract.v2p0.v4p0(<4 x ptr>, i64)
declare <4 x ptr> @llvm.vector.insert.v4p0.v2p0(<4 x ptr>, <2 x ptr>, i64)
define ptr @reverse(ptr %p) {
  %v = insertelement <2 x ptr> zeroinitializer, ptr %p, i32 0
  %r = call <2 x ptr> @llvm.vector.reverse.v2p0(<2 x ptr> %v)
  %q = extractelement <2 x ptr> %r, i32 1
  ret ptr %q
}

define void @reverse_write(ptr %p) {
  %q = call ptr @reverse(ptr %p)
  store i8 1, ptr %q
  ret void
}

define <2 x ptr> @extract(ptr %p) {
  %v = insertelement <4 x ptr> zeroinitializer, ptr %p, i32 0
  %r = call <2 x ptr> @llvm.vector.extract.v2p0.v4p0(<4 x ptr> %v, i64 0)
  ret <2 x ptr> %r
}

define <4 x ptr> @insert(ptr %p) {
  %v = insertelement <2 x ptr> zeroinitializer, ptr %p, i32 0
  %r = call <4 x ptr> @llvm.vector.insert.v4p0.v2p0(<4 x ptr> zeroinitializer, <2 x ptr> %v, i64 0)
  ret <4 x ptr> %r
}
