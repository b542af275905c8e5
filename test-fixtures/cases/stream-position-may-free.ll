; Asking for the position runs the stream's own seek hook, which may free.
; NEVER: @tell nofree
declare i64 @ftell(ptr captures(none)) nounwind

define i64 @tell(ptr %stream) {
  %position = call i64 @ftell(ptr %stream)
  ret i64 %position
}
