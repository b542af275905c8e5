; A store of an aggregate leaves undef in its padding, even where the constant is all zeros.
; MAY-BE: @padding %x 256
; MAY-BE: @spare_bits %x 512
; WITHIN: @fields %x 0 0

define i16 @padding(ptr %p) {
  store { { i8, i32 }, i8 } { { i8, i32 } zeroinitializer, i8 1 }, ptr %p
  %x = load i16, ptr %p
  ret i16 %x
}

define i16 @spare_bits(ptr %p) {
  store { [1 x i9], i8 } { [1 x i9] zeroinitializer, i8 1 }, ptr %p
  %x = load i16, ptr %p
  ret i16 %x
}

define i16 @fields(ptr %p) {
  store { { i8, i8 }, i8 } { { i8, i8 } zeroinitializer, i8 1 }, ptr %p
  %x = load i16, ptr %p
  ret i16 %x
}
