; The handler catches the fault of a null `%p`.
; NEVER: @probe %p nonnull
target triple = "x86_64-pc-windows-msvc"
declare i32 @__C_specific_handler(...)
define i32 @deref(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @probe(ptr noundef %p) noinline personality ptr @__C_specific_handler {
  %v = invoke i32 @deref(ptr %p) to label %ok unwind label %dispatch
ok:
  ret i32 %v
dispatch:
  %s = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %s [ptr null]
  catchret from %pad to label %failed
failed:
  ret i32 -1
}
