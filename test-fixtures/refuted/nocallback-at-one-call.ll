; @inner is on the cycle @outside, @inner, @outside, although its own call makes no callback.

declare void @outside()

define void @outer() {
  call void @outside()
  ret void
}

define void @inner() {
  call void @outside() nocallback
  ret void
}
