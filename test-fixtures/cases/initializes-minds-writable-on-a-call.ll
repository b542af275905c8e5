; `writable` loads the bytes on entry and stores them back, which would leave poison for `%q` to read.
; HOLDS: @inner %p initializes
; NEVER: @outer %p initializes
; NEVER: @own %p initializes

define i32 @inner(ptr %p, ptr %q) {
  %v = load i32, ptr %q
  store i32 1, ptr %p
  ret i32 %v
}
define i32 @outer(ptr %p, ptr %q) {
  %v = call i32 @inner(ptr writable dereferenceable(4) %p, ptr %q)
  ret i32 %v
}
define i32 @own(ptr writable dereferenceable(4) %p, ptr %q) {
  %v = load i32, ptr %q
  store i32 1, ptr %p
  ret i32 %v
}
