; While the lock is let go, another thread may change what `@get` reads.
; DIFFERENT: @f %a %b
declare i32 @get() memory(inaccessiblemem: read)
declare void @unlock(ptr) memory(argmem: readwrite)
declare void @lock(ptr) memory(argmem: readwrite)
define i32 @f(ptr %mutex) {
  %a = call i32 @get()
  call void @unlock(ptr %mutex)
  call void @lock(ptr %mutex)
  %b = call i32 @get()
  %d = sub i32 %b, %a
  ret i32 %d
}
