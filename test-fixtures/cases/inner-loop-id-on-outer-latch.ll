; Optimised `for (;;) { do {...} while (c); }`: the outer loop promises nothing, although its latch has the inner id.
; NEVER: @two_latches willreturn
; NEVER: @one_latch willreturn
; HOLDS: @own_ids willreturn
define void @two_latches(ptr %p) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %more = load i1, ptr %p
  br i1 %more, label %inner, label %latch, !llvm.loop !0
latch:
  br label %outer, !llvm.loop !0
}

define void @one_latch(ptr %p) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %more = load i1, ptr %p
  br i1 %more, label %inner, label %outer, !llvm.loop !0
}

define void @own_ids(ptr %p, ptr %q) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %more = load i1, ptr %p
  br i1 %more, label %inner, label %latch, !llvm.loop !0
latch:
  %again = load i1, ptr %q
  br i1 %again, label %outer, label %done, !llvm.loop !1
done:
  ret void
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.mustprogress"}
