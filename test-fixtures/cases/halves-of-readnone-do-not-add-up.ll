; A read through `writeonly` gives poison, and one through `readnone` is undefined. So `writeonly`
; from one place and "writes nothing" from another do not make `readnone`.
; NEVER: @through_memory %q no-read
; NEVER: @through_site %q no-read
; NEVER: @at_site_of_body %q no-read
; NEVER: @peek %p readnone
; HOLDS: @through_memory %q no-write
; HOLDS: @only_writes %q no-read
; HOLDS: @only_writes no-read-argmem

declare i32 @reads_arguments(ptr captures(none) writeonly) memory(argmem: read)
declare i32 @reads(ptr captures(none) readonly)
declare void @writes(ptr captures(none) writeonly) memory(argmem: write)

define i32 @get(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @through_memory(ptr %q) {
  %v = call i32 @reads_arguments(ptr %q)
  ret i32 %v
}

define i32 @through_site(ptr %q) {
  %v = call i32 @reads(ptr writeonly %q)
  ret i32 %v
}

define i32 @at_site_of_body(ptr %q) {
  %v = call i32 @get(ptr writeonly %q)
  ret i32 %v
}

define void @only_writes(ptr %q) {
  call void @writes(ptr %q)
  ret void
}

define i32 @peek(ptr writeonly %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
