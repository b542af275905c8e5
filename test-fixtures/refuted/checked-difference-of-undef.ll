; The two uses of an `undef` differ, so their difference is not zero, although zero may replace it.

declare { i32, i1 } @llvm.ssub.with.overflow.i32(i32, i32)

define void @subtracts(i32 %x) {
  %pair = call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %x, i32 %x)
  %overflows = extractvalue { i32, i1 } %pair, 1
  %difference = extractvalue { i32, i1 } %pair, 0
  ret void
}
