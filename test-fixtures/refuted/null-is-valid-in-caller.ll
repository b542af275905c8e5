; Null points to nothing in the callee, and to memory in the caller.

define ptr @nothing() {
  ret ptr null
}

define void @poke() null_pointer_is_valid {
  %p = call ptr @nothing()
  store i8 1, ptr %p
  ret void
}
