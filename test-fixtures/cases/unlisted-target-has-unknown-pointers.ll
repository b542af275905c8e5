; Pointers have 32 bits on this target, so the address is null. An empty layout is none.
; MAY-BE: @f %is_null -1
; DIFFERENT: @f %is_null %false
target datalayout = ""
target triple = "armv7-unknown-linux-gnueabihf"

define i1 @f(i1 %x) {
  %false = and i1 %x, false
  %p = inttoptr i64 4294967296 to ptr
  %is_null = icmp eq ptr %p, null
  ret i1 %is_null
}
