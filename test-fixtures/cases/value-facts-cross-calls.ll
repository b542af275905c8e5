; WITHIN: @clamped %level 0 15
; WITHIN: @shortest %inside 1 1
; WITHIN: @fields %tag 0 1
; WITHIN: @inner %copy 3 11
; HOLDS: @indexes nounwind
; HOLDS: @halves willreturn
; NEVER: @poisoned willreturn

declare void @panic() noreturn

define i32 @clamp(i32 noundef %x, i32 noundef %low, i32 noundef %high) {
  %raised = call i32 @llvm.smax.i32(i32 %x, i32 %low)
  %r = call i32 @llvm.smin.i32(i32 %raised, i32 %high)
  ret i32 %r
}

define i32 @clamped(i32 %x) {
  %level = call i32 @clamp(i32 %x, i32 0, i32 15)
  ret i32 %level
}

define void @indexes(i32 %x) {
  %level = call i32 @clamp(i32 %x, i32 0, i32 15)
  %inside = icmp ult i32 %level, 16
  br i1 %inside, label %done, label %outside
outside:
  call void @panic()
  unreachable
done:
  ret void
}

define i64 @min(i64 noundef %a, i64 noundef %b) {
  %is_less = icmp ult i64 %a, %b
  %r = select i1 %is_less, i64 %a, i64 %b
  ret i64 %r
}

define i1 @shortest(i64 noundef %a, i64 noundef %b) {
  %count = call i64 @min(i64 %a, i64 %b)
  %inside = icmp ule i64 %count, %b
  ret i1 %inside
}

define { i8, i64 } @option(i1 %is_some, i64 %payload) {
  %tag = zext i1 %is_some to i8
  %half = insertvalue { i8, i64 } poison, i8 %tag, 0
  %whole = insertvalue { i8, i64 } %half, i64 %payload, 1
  ret { i8, i64 } %whole
}

define i8 @fields(i1 %is_some) {
  %pair = call { i8, i64 } @option(i1 %is_some, i64 7)
  %tag = extractvalue { i8, i64 } %pair, 0
  ret i8 %tag
}

define internal void @inner(i32 %n) {
  %copy = add i32 %n, 0
  ret void
}

define internal void @middle(i32 %n) {
  %twice = shl i32 %n, 1
  %odd = add i32 %twice, 1
  call void @inner(i32 %odd)
  ret void
}

define void @outer() {
  call void @middle(i32 1)
  call void @middle(i32 5)
  ret void
}

define void @halves(i32 noundef %start) {
entry:
  br label %head
head:
  %n = phi i32 [ %start, %entry ], [ %half, %again ]
  %is_done = icmp eq i32 %n, 0
  br i1 %is_done, label %done, label %again
again:
  %half = lshr i32 %n, 1
  br label %head
done:
  ret void
}

; Nothing looks at the counter, so it may become poison and go on.
define void @poisoned(i1 noundef %stays) {
entry:
  br label %head
head:
  %n = phi i8 [ 0, %entry ], [ %next, %head ]
  %next = add nuw i8 %n, 1
  br i1 %stays, label %head, label %done
done:
  ret void
}
