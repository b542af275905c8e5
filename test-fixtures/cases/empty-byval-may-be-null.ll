; No bytes are copied, so the argument may be null.
; DIFFERENT: @f %null false
; MAY-BE: @f %null -1
define void @takes(ptr byval({}) %c) { ret void }
define i1 @f(ptr %p) {
  call void @takes(ptr noundef byval({}) %p)
  %null = icmp eq ptr %p, null
  ret i1 %null
}
