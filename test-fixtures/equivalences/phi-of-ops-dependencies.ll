; On the back edge, the translated subtraction simplifies to the counter itself. At first the counter
; is assumed constant, so the subtraction has to be revisited when that assumption falls.

declare void @observe(i16)
declare void @observe_address(ptr)

; The subtraction lies outside the loop, after a branch that may go either way.
define void @leaves_loop() {
start:
  br label %count
count:
  %n = phi i16 [ 1, %start ], [ %up, %again ]
  br i1 undef, label %again, label %done
done:
  %before = add nsw i16 %n, -1
  %wrapped = icmp ugt i16 %before, %n
  br i1 %wrapped, label %out, label %report
again:
  %up = add nuw nsw i16 %n, 1
  br label %count
report:
  %after = add nuw nsw i16 %n, 1
  call void @observe(i16 %after)
  br label %out
out:
  ret void
}

; The increment is first met in a block that leaves the loop, and that is dead while %i is 0.
define void @increment_has_two_homes(i1 %side, ptr %row, i64 %limit) {
start:
  br label %head
head:
  %i = phi i64 [ %step, %tail ], [ 0, %start ]
  br i1 %side, label %peek, label %look_back
peek:
  %is_first = icmp eq i64 %i, 0
  br i1 %is_first, label %tail, label %look_ahead
look_ahead:
  %next = add i64 %i, 1
  %ahead = getelementptr inbounds i32, ptr %row, i64 %next
  call void @observe_address(ptr %ahead)
  ret void
look_back:
  %previous = add i64 %i, -1
  %behind = getelementptr inbounds i32, ptr %row, i64 %previous
  call void @observe_address(ptr %behind)
  br label %tail
tail:
  %step = add i64 %i, 1
  %more = icmp ult i64 %step, %limit
  br i1 %more, label %head, label %out
out:
  ret void
}
