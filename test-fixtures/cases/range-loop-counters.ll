; A counter stops below a variable bound even without nsw, and at a != bound only
; if its stride lands on it. A stride that wraps round the width reaches other values.
; WITHIN: @rotated %i 0 126
; WITHIN: @strided %i 0 96
; WITHIN: @falling %i 3 30
; MAY-BE: @lapping %i 1
; MAY-BE: @lapping %i 2
; WITHIN: @itself %gap 0 0
; WITHIN: @itself %bits 0 0

define void @rotated(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %out
out:
  ret void
}

define void @strided() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 4
  %done = icmp eq i32 %next, 100
  br i1 %done, label %out, label %loop
out:
  ret void
}

define void @itself(i8 noundef %x) {
  %gap = sub i8 %x, %x
  %bits = xor i8 %x, %x
  ret void
}

define void @falling() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 30, %entry ], [ %next, %loop ]
  %next = sub i8 %i, 3
  %done = icmp eq i8 %next, 0
  br i1 %done, label %out, label %loop
out:
  ret void
}

define void @lapping() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 3
  %done = icmp eq i8 %next, 5
  br i1 %done, label %out, label %loop
out:
  ret void
}
