; Each use of `undef` picks afresh, so a value that both sides of a comparison reach must be `noundef`.
; A branch on the comparison does as well: it is undefined if the picks could change its way.
; WITHIN: @branched_on %below 1 1
; WITHIN: @defined %below 1 1
; MAY-BE: @maybe_undef %below 0
; MAY-BE: @checked %overflows 1
; MAY-BE: @picked %second_is_small 0

define i1 @defined(i8 noundef %x) {
  %half = lshr i8 %x, 1
  %rest = sub i8 %x, %half
  %below = icmp ule i8 %half, %rest
  ret i1 %below
}

define i1 @maybe_undef(i8 %x) {
  %half = lshr i8 %x, 1
  %rest = sub i8 %x, %half
  %below = icmp ule i8 %half, %rest
  ret i1 %below
}

define i8 @branched_on(i8 %x) {
  %half = lshr i8 %x, 1
  %rest = sub i8 %x, %half
  %below = icmp ule i8 %half, %rest
  br i1 %below, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

define i1 @checked(i8 %x) {
  %pair = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %x, i8 %x)
  %overflows = extractvalue { i8, i1 } %pair, 1
  ret i1 %overflows
}

declare i8 @pick() memory(none) nounwind willreturn

define i1 @picked() {
  %first = call i8 @pick()
  %second = call i8 @pick()
  %is_small = icmp ult i8 %first, 8
  br i1 %is_small, label %small, label %large
small:
  %second_is_small = icmp ult i8 %second, 8
  ret i1 %second_is_small
large:
  ret i1 false
}
