; A pointer that breaks an align attribute is poison, and dereferenceable, which
; implies noundef, would turn that into undefined behaviour.
; NEVER: @aligned_at_call %p dereferenceable
; NEVER: @aligned_in_header %p dereferenceable
; NEVER: @aligned_result ret dereferenceable
; HOLDS: @plain %p dereferenceable

@bytes = global [8 x i8] zeroinitializer, align 1

define internal void @aligned_at_call(ptr %p) {
  ret void
}

define internal void @aligned_in_header(ptr align 64 %p) {
  ret void
}

define internal void @plain(ptr %p) {
  ret void
}

define align 64 ptr @aligned_result() {
  call void @aligned_at_call(ptr align 64 @bytes)
  call void @aligned_in_header(ptr @bytes)
  call void @plain(ptr @bytes)
  ret ptr @bytes
}
