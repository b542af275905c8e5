; None of these calls shows that a pointer is not null: it may be removed, trap first, or return another pointer.
; NEVER: @removable %callee nonnull
; NEVER: @checked %p nonnull
; NEVER: @copied ret nonnull
; NEVER: @deoptimised ret nonnull
; NEVER: @null_is_valid %p nonnull
; NEVER: @null_is_valid ret nonnull
; MAY-BE: @no_bytes %is_null 1

@switch = external global i8

define void @removable(ptr %callee, ptr %p) {
  %r = notail call ptr %callee(ptr %p) [ "deactivation-symbol"(ptr @switch) ]
  ret void
}

define void @clear(ptr %p) {
  store i32 0, ptr %p
  ret void
}

define void @checked(ptr %p) {
  call void @clear(ptr %p) [ "kcfi"(i32 1) ]
  ret void
}

define ptr addrspace(5) @copy(ptr addrspace(5) byval(i32) %p) {
  ret ptr addrspace(5) %p
}

define ptr addrspace(5) @copied(ptr addrspace(5) nonnull %p) {
  %r = call ptr addrspace(5) @copy(ptr addrspace(5) byval(i32) %p)
  ret ptr addrspace(5) %r
}

define ptr @global() {
  ret ptr @switch
}

define ptr @deoptimised() {
  %r = call ptr @global() [ "deopt"() ]
  ret ptr %r
}

declare dereferenceable(4) ptr @take(ptr dereferenceable(4))

define ptr @null_is_valid(ptr %p) null_pointer_is_valid {
  %r = call ptr @take(ptr %p)
  ret ptr %r
}

define void @no_bytes(ptr sret({}) %p) {
  %is_null = icmp eq ptr %p, null
  ret void
}
