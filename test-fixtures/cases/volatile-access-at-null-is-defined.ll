; A volatile access at null is defined, and a caller for which null is valid can see it.
; NEVER: @direct no-write-other
; NEVER: @chosen no-write-other
; NEVER: @passes_null no-write-other
; HOLDS: @through no-write-other
; DIFFERENT: @looks %before %after

define void @direct() nosync {
  store volatile i32 1, ptr null
  ret void
}

define void @chosen(i1 %c) {
  %slot = alloca i32
  %p = select i1 %c, ptr %slot, ptr null
  store volatile i32 1, ptr %p
  ret void
}

define void @through(ptr %p) {
  store volatile i32 1, ptr %p
  ret void
}

define void @passes_null() {
  call void @through(ptr null)
  ret void
}

define i32 @looks() null_pointer_is_valid {
  %before = load i32, ptr null
  call void @direct()
  %after = load i32, ptr null
  %change = sub i32 %before, %after
  ret i32 %change
}
