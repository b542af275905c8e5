; Under `writeonly` the load would give poison, which `!noundef` makes undefined.
; NEVER: @promised %p no-read
; HOLDS: @plain %p no-read
define void @promised(ptr %p) {
  %v = load i32, ptr %p, !noundef !{}
  ret void
}

define void @plain(ptr %p) {
  %v = load i32, ptr %p
  ret void
}
