; The reload starts in the middle of the stored pointer, so its null test tells
; whether the upper half of the address is zero.
; NEVER: @half %p no-capture-address-beyond-null
define i1 @half(ptr %p) {
  %s = alloca [16 x i8], align 16
  store i128 0, ptr %s
  store ptr %p, ptr %s
  %h = getelementptr i8, ptr %s, i64 4
  %q = load ptr, ptr %h, align 4
  %c = icmp eq ptr %q, null
  ret i1 %c
}
