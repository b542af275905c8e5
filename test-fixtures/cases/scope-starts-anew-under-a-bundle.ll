; A loop starts a scope anew even if the declaration carries a bundle, so one round's store can reach the next one's load.
; DIFFERENT: @f %x %before
declare i32 @__CxxFrameHandler3(...)
declare void @may_throw()
declare void @use(i32) memory(none) nosync nounwind willreturn

define void @f(ptr %p, ptr %q) personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @may_throw() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  %before = load i32, ptr %p
  br label %loop
loop:
  %is_first = phi i1 [ true, %cleanup ], [ false, %write ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2) [ "funclet"(token %pad) ]
  br i1 %is_first, label %write, label %read
write:
  store i32 0, ptr %q, !noalias !2
  br label %loop
read:
  %x = load i32, ptr %p, !alias.scope !2
  call void @use(i32 %x) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
done:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
