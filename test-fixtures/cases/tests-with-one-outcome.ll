; An assumption touches no memory and tests nothing. A null test counts, even of a pointer that has been accessed.
; HOLDS: @assumes no-write-inaccessiblemem
; HOLDS: @assumes %p no-capture-address
; NEVER: @assumes_and_tells %p no-capture-address
; NEVER: @accessed_first %p no-capture-address
; NEVER: @accessed_later %p no-capture-address

declare void @llvm.assume(i1)
declare void @stop_if(i1)

define void @assumes(ptr %p) {
  %c = icmp ne ptr %p, null
  call void @llvm.assume(i1 %c)
  ret void
}

define void @assumes_and_tells(ptr %p, ptr %q) {
  %c = icmp ne ptr %p, %q
  call void @stop_if(i1 %c)
  call void @llvm.assume(i1 %c)
  ret void
}

define void @tests(ptr %p) {
  %c = icmp eq ptr %p, null
  call void @stop_if(i1 %c)
  ret void
}

define void @accessed_first(ptr %p) {
  store i8 0, ptr %p
  call void @tests(ptr %p)
  ret void
}

define void @accessed_later(ptr %p) {
  call void @tests(ptr %p)
  store i8 0, ptr %p
  ret void
}
