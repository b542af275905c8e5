; dso_local_equivalent @f and no_cfi @f are calls of @f, although the callee
; operand is not the plain symbol: their arguments count too.
; MAY-BE: @local %y 100
; MAY-BE: @unchecked %y 100

define internal i8 @local(i8 %x) {
  %y = add i8 %x, 0
  ret i8 %y
}

define internal i8 @unchecked(i8 %x) {
  %y = add i8 %x, 0
  ret i8 %y
}

define void @caller() {
  call i8 @local(i8 1)
  call i8 dso_local_equivalent @local(i8 100)
  call i8 @unchecked(i8 1)
  call i8 no_cfi @unchecked(i8 100)
  ret void
}
