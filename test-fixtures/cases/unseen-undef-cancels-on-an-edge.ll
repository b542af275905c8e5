; On each edge the difference looks like a constant, but `%u` may be `undef`, and another value at each use.

; MAY-BE: @merged %d 7
; MAY-BE: @merged %is_small 0
define i1 @merged(i32 %u, i1 noundef %c) {
entry:
  br i1 %c, label %merge, label %step
step:
  %next = add i32 %u, 1
  br label %merge
merge:
  %p = phi i32 [ %u, %entry ], [ %next, %step ]
  %d = sub i32 %p, %u
  %is_small = icmp ult i32 %d, 2
  ret i1 %is_small
}

; WITHIN: @defined %d 0 1
define i32 @defined(i32 noundef %u, i1 noundef %c) {
entry:
  br i1 %c, label %merge, label %step
step:
  %next = add i32 %u, 1
  br label %merge
merge:
  %p = phi i32 [ %u, %entry ], [ %next, %step ]
  %d = sub i32 %p, %u
  ret i32 %d
}

; MAY-BE: @stored %v 7
define i32 @stored(i32 %u, i1 noundef %c, ptr %p) {
  br i1 %c, label %left, label %right
left:
  %zero = sub i32 %u, %u
  store i32 %zero, ptr %p
  br label %merge
right:
  store i32 1, ptr %p
  br label %merge
merge:
  %v = load i32, ptr %p
  ret i32 %v
}
