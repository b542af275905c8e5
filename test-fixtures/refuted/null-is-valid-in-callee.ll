; Null points to nothing in the caller, and to memory in the callee.

define void @poke(ptr %p) null_pointer_is_valid {
  store i8 1, ptr %p
  ret void
}

define void @forward(ptr %p) {
  call void @poke(ptr %p)
  ret void
}

define void @poke_null() {
  call void @forward(ptr null)
  ret void
}
