; A pointer inside a struct argument is not a pointer argument, so the callee's
; argmem: none does not limit what is done through it.
; NEVER: @wrap %p no-write
; NEVER: @wrap no-write-argmem
define void @through_struct({ ptr, i64 } %s) memory(write, argmem: none) {
  %q = extractvalue { ptr, i64 } %s, 0
  store i8 1, ptr %q
  ret void
}

define void @wrap(ptr %p) {
  %s = insertvalue { ptr, i64 } zeroinitializer, ptr %p, 0
  call void @through_struct({ ptr, i64 } %s)
  ret void
}
