; A call that the linker or the optimiser may remove proves nothing that rests on its callee's
; running, whichever way the name leads to a body.
; NEVER: @deactivated noreturn
; NEVER: @deactivated %p nonnull
; NEVER: @unknown_bundle noreturn
; NEVER: @through_alias noreturn
; NEVER: @_Znwm noreturn
; NEVER: @elided noreturn
; HOLDS: @plain noreturn
; HOLDS: @plain %p nonnull

@switch = extern_weak global i8
@_Znam = alias ptr (i64), ptr @exhausted

declare void @abort() noreturn

define ptr @touch_and_die(ptr %p) {
  store i8 0, ptr %p
  call void @abort()
  unreachable
}

define ptr @exhausted(i64 %size) {
  call void @abort()
  unreachable
}

define ptr @_Znwm(i64 %size) nobuiltin {
  call void @abort()
  unreachable
}

define ptr @plain(ptr %p) {
  %r = notail call ptr @touch_and_die(ptr %p)
  ret ptr %r
}

define ptr @deactivated(ptr %p) {
  %r = notail call ptr @touch_and_die(ptr %p) [ "deactivation-symbol"(ptr @switch) ]
  ret ptr %r
}

define ptr @unknown_bundle(ptr %p) {
  %r = call ptr @touch_and_die(ptr %p) [ "from-a-newer-llvm"() ]
  ret ptr %r
}

define void @through_alias() {
  %block = call ptr @_Znam(i64 4) builtin
  ret void
}

define noalias ptr @allocator(i64 %size) allockind("alloc,uninitialized") {
  call void @abort()
  unreachable
}

define void @elided() {
  %block = call ptr @allocator(i64 4)
  ret void
}
