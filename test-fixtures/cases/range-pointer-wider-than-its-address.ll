; icmp compares addresses alone, so the other bits of equal pointers may differ.
; MAY-BE: @null %bits 1
; MAY-BE: @pair %difference 1

target datalayout = "p:128:128:128:64"

define i128 @null(ptr %p) {
entry:
  %is_null = icmp eq ptr %p, null
  br i1 %is_null, label %yes, label %no
yes:
  %bits = ptrtoint ptr %p to i128
  ret i128 %bits
no:
  ret i128 1
}

define i128 @pair(ptr %p, ptr %q) {
entry:
  %same = icmp eq ptr %p, %q
  %first = ptrtoint ptr %p to i128
  %second = ptrtoint ptr %q to i128
  br i1 %same, label %yes, label %no
yes:
  %difference = sub i128 %first, %second
  ret i128 %difference
no:
  ret i128 1
}
