; A load may give undef, which can pass the test and then be null in the select.
; NEVER: @loose ret nonnull
; HOLDS: @defined ret nonnull

@fallback = global i8 0

define ptr @loose(ptr %slot) {
  %p = load ptr, ptr %slot
  %is_set = icmp ne ptr %p, null
  %r = select i1 %is_set, ptr %p, ptr @fallback
  ret ptr %r
}

define ptr @defined(ptr %slot) {
  %p = load ptr, ptr %slot, !noundef !{}
  %is_set = icmp ne ptr %p, null
  %r = select i1 %is_set, ptr %p, ptr @fallback
  ret ptr %r
}
