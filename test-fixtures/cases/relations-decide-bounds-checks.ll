; WITHIN: @search %inside 1 1
; HOLDS: @search nounwind
; WITHIN: @rotated %inside 1 1
; WITHIN: @walk %inside 1 1
; WITHIN: @room %overflows 0 0
; WITHIN: @compact %inside 1 1
; MAY-BE: @wraps %after 0

declare void @panic() noreturn

define i64 @search(ptr %sorted, i64 noundef %length, i8 noundef %key) {
entry:
  br label %head
head:
  %low = phi i64 [ 0, %entry ], [ %low.next, %probe ]
  %high = phi i64 [ %length, %entry ], [ %high.next, %probe ]
  %open = icmp ult i64 %low, %high
  br i1 %open, label %halve, label %done
halve:
  %size = sub i64 %high, %low
  %half = lshr i64 %size, 1
  %middle = add i64 %low, %half
  %inside = icmp ult i64 %middle, %length
  br i1 %inside, label %probe, label %outside
probe:
  %at = getelementptr i8, ptr %sorted, i64 %middle
  %seen = load i8, ptr %at, !noundef !{}
  %is_less = icmp ult i8 %seen, %key
  %after = add i64 %middle, 1
  %low.next = select i1 %is_less, i64 %after, i64 %low
  %high.next = select i1 %is_less, i64 %high, i64 %middle
  br label %head
outside:
  call void @panic()
  unreachable
done:
  ret i64 %low
}

define void @rotated(i64 noundef %length, i1 noundef %is_less) {
entry:
  %is_empty = icmp eq i64 %length, 0
  br i1 %is_empty, label %done, label %halve
halve:
  %low = phi i64 [ 0, %entry ], [ %low.next, %halve ]
  %high = phi i64 [ %length, %entry ], [ %high.next, %halve ]
  %size = sub i64 %high, %low
  %half = lshr i64 %size, 1
  %middle = add i64 %half, %low
  %inside = icmp ult i64 %middle, %length
  %after = add i64 %middle, 1
  %low.next = select i1 %is_less, i64 %after, i64 %low
  %high.next = select i1 %is_less, i64 %high, i64 %middle
  %open = icmp ult i64 %low.next, %high.next
  br i1 %open, label %halve, label %done
done:
  ret void
}

define i1 @walk(ptr noundef %start, i64 noundef %index, i64 noundef %count) {
  %fits = icmp slt i64 %index, %count
  call void @llvm.assume(i1 %fits)
  %at = getelementptr inbounds i32, ptr %start, i64 %index
  %end = getelementptr inbounds i32, ptr %start, i64 %count
  %inside = icmp ult ptr %at, %end
  ret i1 %inside
}

define i1 @room(i32 %used, i32 %wanted, i32 %capacity) {
  %fits = icmp ule i32 %used, %wanted
  %has_room = icmp ule i32 %wanted, %capacity
  %both = and i1 %fits, %has_room
  call void @llvm.assume(i1 %both)
  %pair = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %capacity, i32 %used)
  %overflows = extractvalue { i32, i1 } %pair, 1
  ret i1 %overflows
}

define void @compact(i32 noundef %length, i1 noundef %keeps) {
entry:
  br label %head
head:
  %read = phi i32 [ 0, %entry ], [ %read.next, %body ]
  %write = phi i32 [ 0, %entry ], [ %write.next, %body ]
  %more = icmp ne i32 %read, %length
  br i1 %more, label %body, label %done
body:
  %inside = icmp ult i32 %write, %length
  %gain = zext i1 %keeps to i32
  %write.next = add i32 %write, %gain
  %read.next = add i32 %read, 1
  br label %head
done:
  ret void
}

define i1 @wraps(i8 noundef %a, i8 noundef %b) {
  %ordered = icmp ule i8 %a, %b
  call void @llvm.assume(i1 %ordered)
  %next = add i8 %b, 1
  %after = icmp ult i8 %a, %next
  ret i1 %after
}
