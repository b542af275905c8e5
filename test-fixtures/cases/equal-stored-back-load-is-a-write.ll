; Storing back what was just loaded is still a write. With %q = %p, it makes a float's bytes an int again.
; DIFFERENT: @retyped %seen %first
; DIFFERENT: @untagged %seen %first
define i32 @retyped(ptr %p, ptr %q, i32 %first, float %x) {
  store i32 %first, ptr %p, !tbaa !4
  store float %x, ptr %q, !tbaa !5
  %bytes = load i32, ptr %p, !tbaa !6
  store i32 %bytes, ptr %p, !tbaa !4
  %seen = load i32, ptr %p, !tbaa !4
  ret i32 %seen
}

define i32 @untagged(ptr %p, ptr %q, i32 %first, float %x) {
  store i32 %first, ptr %p, !tbaa !4
  store float %x, ptr %q, !tbaa !5
  %bytes = load i32, ptr %p
  store i32 %bytes, ptr %p
  %seen = load i32, ptr %p, !tbaa !4
  ret i32 %seen
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
