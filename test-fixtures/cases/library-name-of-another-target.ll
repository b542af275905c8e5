; Only AIX's library has `vec_free`. Here it is the program's own.
; NEVER: @drop nounwind
; NEVER: @drop no-write-other
; NEVER: @drop %v no-capture-provenance
target triple = "x86_64-unknown-linux-gnu"
declare void @vec_free(ptr)
define void @drop(ptr %v) {
  call void @vec_free(ptr %v)
  ret void
}
