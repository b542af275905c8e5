; An undef in plain sight still cancels with itself when it passes through an
; intrinsic twice, a fast-math operation, a constant vector or a store.
; DIFFERENT: @intrinsic %gap 0
; DIFFERENT: @fast_math %gap 0
; DIFFERENT: @lane %gap 0
; DIFFERENT: @stored %gap 0

declare i8 @llvm.umin.i8(i8, i8)

define i8 @intrinsic() {
  %u = call i8 @llvm.umin.i8(i8 undef, i8 undef)
  %gap = sub i8 %u, %u
  ret i8 %gap
}

define i32 @fast_math(i1 noundef %c) {
  %f = select nsz i1 %c, float undef, float 1.0
  %u = bitcast float %f to i32
  %gap = sub i32 %u, %u
  ret i32 %gap
}

define i8 @lane(i32 noundef %i) {
  %u = extractelement <2 x i8> <i8 undef, i8 1>, i32 %i
  %gap = sub i8 %u, %u
  ret i8 %gap
}

define i8 @stored(ptr noundef %p) {
  store i8 undef, ptr %p
  %u = load i8, ptr %p
  %gap = sub i8 %u, %u
  ret i8 %gap
}
