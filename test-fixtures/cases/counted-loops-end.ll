; A loop ends if a test in every round is bound to fail: the counter passes
; through the exit value, or cannot wrap. A test that can be skipped is no bound.
; HOLDS: @up_to willreturn
; HOLDS: @by_twos_no_wrap willreturn
; HOLDS: @by_fours_below_constant willreturn
; NEVER: @up_to_inclusive willreturn
; NEVER: @by_fours_near_the_top willreturn
; NEVER: @bound_runs_away willreturn
; NEVER: @test_is_skipped willreturn
; HOLDS: @marked_loop willreturn
; NEVER: @marked_loop_polls willreturn

define void @up_to(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @up_to_inclusive(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ule i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @by_twos_no_wrap(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i8 %i, 2
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @by_fours_below_constant() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 4
  %more = icmp ult i8 %next, 252
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @by_fours_near_the_top() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 4
  %more = icmp ult i8 %next, 253
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @bound_runs_away() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %bound = add i8 %i, 5
  %more = icmp ne i8 %i, %bound
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @test_is_skipped(i8 %n, i1 %skip) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ], [ %next, %test ]
  %next = add i8 %i, 1
  br i1 %skip, label %loop, label %test
test:
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @marked_loop(ptr %head) {
entry:
  br label %loop
loop:
  %node = phi ptr [ %head, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node
  %more = icmp ne ptr %next, null
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

define void @marked_loop_polls(ptr %flag) {
entry:
  br label %loop
loop:
  %v = load atomic i8, ptr %flag monotonic, align 1
  %more = icmp eq i8 %v, 0
  br i1 %more, label %loop, label %done, !llvm.loop !2
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2, !1}

; An even step reaches a bound in its own residue class, and one conjunct is enough to stop a loop.
; HOLDS: @by_twos_to_ten willreturn
; NEVER: @by_twos_to_eleven willreturn
; HOLDS: @counted_and_flagged willreturn
; NEVER: @counted_or_flagged willreturn

define void @by_twos_to_ten() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %hit = icmp eq i8 %next, 10
  br i1 %hit, label %done, label %loop
done:
  ret void
}

define void @by_twos_to_eleven() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %hit = icmp eq i8 %next, 11
  br i1 %hit, label %done, label %loop
done:
  ret void
}

define void @counted_and_flagged(i8 %n, i1 %flag) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %below = icmp ult i8 %i, %n
  %more = select i1 %flag, i1 %below, i1 false
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @counted_or_flagged(i8 %n, i1 %flag) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %below = icmp ult i8 %i, %n
  %more = or i1 %flag, %below
  br i1 %more, label %loop, label %done
done:
  ret void
}
