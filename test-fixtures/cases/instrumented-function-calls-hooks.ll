; The attribute stands for a call that LLVM adds later.
; NEVER: @f no-write-other
@calls = global i64 0
define void @__cyg_profile_func_enter(ptr %f, ptr %site) {
  store i64 1, ptr @calls
  ret void
}
define void @f() noinline "instrument-function-entry"="__cyg_profile_func_enter" {
  ret void
}
