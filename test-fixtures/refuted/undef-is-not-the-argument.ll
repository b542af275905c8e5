; A function that may return undef does not pass on what is known of its argument.

define internal i8 @maybe(i8 %x, i1 noundef %c) {
  br i1 %c, label %pass, label %unset
pass:
  ret i8 %x
unset:
  ret i8 undef
}

define i8 @caller(i1 noundef %c) {
  %r = call i8 @maybe(i8 3, i1 %c)
  ret i8 %r
}
