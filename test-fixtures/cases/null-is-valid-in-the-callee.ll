; The callee may access null, so a caller without null_pointer_is_valid may
; pass null: it learns no nonnull, and the access through null still happens.
; NEVER: @forward %p nonnull
; NEVER: @forward_declared %p nonnull
; NEVER: @poke_zero no-write-other
declare void @kernel_use(ptr dereferenceable(4)) null_pointer_is_valid
define void @kernel_write(ptr %p) null_pointer_is_valid {
  store i8 1, ptr %p
  ret void
}

define void @forward(ptr %p) {
  call void @kernel_write(ptr %p)
  ret void
}

define void @forward_declared(ptr %p) {
  call void @kernel_use(ptr %p)
  ret void
}

define void @poke_zero() {
  call void @kernel_write(ptr null)
  ret void
}
