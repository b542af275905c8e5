; `ptrtoint` captures, but only an integer that reaches an `inttoptr`, or goes out of sight, can be used to write or to
; free. Two pointers that are derived from one tell nothing of its address when they are compared.
; HOLDS: @length %p nofree
; HOLDS: @length %p no-write
; NEVER: @length %p no-capture-provenance
; HOLDS: @searched %p nofree
; NEVER: @searched_in_vain %p nofree
; HOLDS: @compared %p nofree
; NEVER: @relative %p nofree
; NEVER: @relative %q no-write
; HOLDS: @distance %p no-write
; HOLDS: @tests_distance %p nofree
; NEVER: @rebuilds %q no-write
; NEVER: @offset_from_null %p no-write
; HOLDS: @walks %p no-capture-address
; NEVER: @wraps %p no-capture-address
; NEVER: @two_objects %p no-capture-address

declare void @unknown(i64)
declare ptr @strchr(ptr, i32)

define void @length(ptr %p, i64 %n) {
  %q = getelementptr inbounds i8, ptr %p, i64 %n
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %p to i64
  %d = sub i64 %a, %b
  call void @unknown(i64 %d)
  ret void
}

define void @searched(ptr %p) {
  %q = call ptr @strchr(ptr %p, i32 37)
  %missing = icmp eq ptr %q, null
  br i1 %missing, label %exit, label %found
found:
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %p to i64
  %d = sub i64 %a, %b
  call void @unknown(i64 %d)
  br label %exit
exit:
  ret void
}

define void @searched_in_vain(ptr %p) {
  %q = call ptr @strchr(ptr %p, i32 37)
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %p to i64
  %d = sub i64 %a, %b
  call void @unknown(i64 %d)
  ret void
}

define i1 @compared(ptr %p, ptr %q) {
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %p to i64
  %d = sub i64 %a, %b
  %short = icmp ult i64 %d, 8
  call void @unknown(i64 0)
  ret i1 %short
}

define void @relative(ptr %p, ptr %q) {
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %p to i64
  %d = sub i64 %a, %b
  call void @unknown(i64 %d)
  ret void
}

define i64 @distance(ptr %p, ptr %q) {
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %p to i64
  %d = sub i64 %a, %b
  call void @unknown(i64 0)
  ret i64 %d
}

define i1 @tests_distance(ptr %p, ptr %q) {
  %d = call i64 @distance(ptr %p, ptr %q)
  %short = icmp ult i64 %d, 8
  call void @unknown(i64 0)
  ret i1 %short
}

define void @rebuilds(ptr %q) {
  %d = call i64 @distance(ptr null, ptr %q)
  %r = inttoptr i64 %d to ptr
  store i8 0, ptr %r
  ret void
}

define void @offset_from_null(ptr %p) {
  %a = ptrtoint ptr %p to i64
  %r = getelementptr i8, ptr null, i64 %a
  store i8 0, ptr %r
  ret void
}

define void @walks(ptr %p, i64 %n) {
entry:
  %end = getelementptr inbounds i8, ptr %p, i64 %n
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  store i8 0, ptr %at
  %next = getelementptr inbounds i8, ptr %at, i64 1
  %more = icmp ult ptr %next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i1 @wraps(ptr %p, i64 %n) {
  %end = getelementptr i8, ptr %p, i64 %n
  %c = icmp ult ptr %end, %p
  ret i1 %c
}

define i1 @two_objects(ptr %p, ptr %q, i1 %which) {
  %r = select i1 %which, ptr %p, ptr %q
  %c = icmp eq ptr %r, %p
  ret i1 %c
}
