; `inttoptr` truncates, so 256 is null where pointers have eight bits.
; NEVER: @instruction ret nonnull
; NEVER: @constant ret nonnull
; HOLDS: @odd ret nonnull
target datalayout = "p1:8:8"

define ptr addrspace(1) @instruction() {
  %p = inttoptr i32 256 to ptr addrspace(1)
  ret ptr addrspace(1) %p
}

define ptr addrspace(1) @constant() {
  ret ptr addrspace(1) inttoptr (i32 256 to ptr addrspace(1))
}

define ptr addrspace(1) @odd() {
  ret ptr addrspace(1) inttoptr (i32 257 to ptr addrspace(1))
}
