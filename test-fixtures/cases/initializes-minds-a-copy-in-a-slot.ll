; If `@fill` throws, it has written nothing, and the handler reads through the copy that it left.
; NEVER: @f %p initializes

declare void @may_throw()
declare i32 @pers(...)
define void @fill(ptr %out, ptr initializes((0, 4)) %p) {
  store ptr %p, ptr %out
  call void @may_throw() memory(inaccessiblemem: readwrite) nosync
  store i32 1, ptr %p
  ret void
}
define i32 @f(ptr %p) personality ptr @pers {
  %s = alloca ptr
  invoke void @fill(ptr %s, ptr %p) to label %ok unwind label %pad
ok:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %q = load ptr, ptr %s
  %old = load i32, ptr %q
  store i32 2, ptr %p
  ret i32 %old
}
