; @pick may return undef, which may be null: nonnull on its caller's result would
; turn undef into poison.
; NEVER: @use ret nonnull
@g = global i8 0
define ptr @pick(ptr %p, i1 %c) {
  %r = select i1 %c, ptr %p, ptr undef
  ret ptr %r
}

define ptr @use(i1 %c) {
  %r = call ptr @pick(ptr @g, i1 %c)
  ret ptr %r
}
