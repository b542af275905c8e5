; Another thread may store between two unordered atomic loads. Written inline they
; are kept apart; wrapped in a read-only callee they are merged.
; DIFFERENT: @twice %first %second

define i8 @poll(ptr %p) {
  %v = load atomic i8, ptr %p unordered, align 1
  ret i8 %v
}

define i8 @twice(ptr noundef %p) {
  %first = call i8 @poll(ptr %p)
  %second = call i8 @poll(ptr %p)
  %r = sub i8 %first, %second
  ret i8 %r
}
