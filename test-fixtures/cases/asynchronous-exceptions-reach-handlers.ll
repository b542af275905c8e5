; Under `eh-asynch`, a fault in the volatile load runs the C++ handler.
; NEVER: @probe %out no-write
declare void @llvm.seh.try.begin() nounwind willreturn memory(write)
declare i32 @__CxxFrameHandler3(...)

define void @probe(ptr %p, ptr %out) personality ptr @__CxxFrameHandler3 {
  invoke void @llvm.seh.try.begin() to label %try unwind label %dispatch
try:
  %v = load volatile i32, ptr %p
  ret void
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null, i32 0, ptr null]
  store i32 1, ptr %out
  catchret from %pad to label %done
done:
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 2, !"eh-asynch", i32 1}
