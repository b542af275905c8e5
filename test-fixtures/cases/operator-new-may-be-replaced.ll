; A program's own `operator new` may return storage that has a name, and its `operator delete` may keep it.
; NEVER: @make ret noalias
; NEVER: @destroy %p no-capture-address
target triple = "x86_64-unknown-linux-gnu"
declare ptr @_Znwm(i64) nobuiltin
declare void @_ZdlPv(ptr) nobuiltin nounwind
define ptr @make() {
  %p = call ptr @_Znwm(i64 4) builtin
  ret ptr %p
}
define void @destroy(ptr %p) {
  call void @_ZdlPv(ptr %p) builtin
  ret void
}
