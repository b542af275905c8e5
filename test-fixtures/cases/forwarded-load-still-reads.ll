; A load whose value is known is still a read through its address.
; NEVER: @f %slot no-read
; NEVER: @f %loaded no-read
; NEVER: @f %holder no-read
; HOLDS: @f %stored no-read
; HOLDS: @f %loaded no-write
define i32 @f(i32 %x) {
  %slot = alloca { i32, i32 }
  %holder = alloca ptr
  %stored = getelementptr i8, ptr %slot, i64 4
  store i32 %x, ptr %stored
  %loaded = getelementptr i8, ptr %slot, i64 4
  store ptr %loaded, ptr %holder
  %again = load ptr, ptr %holder
  %v = load i32, ptr %again
  ret i32 %v
}
