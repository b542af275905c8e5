; Asking for the position runs the stream's own seek hook, which may free. The others may free what
; `getenv` or an earlier `getpwnam` returned.
; NEVER: @tell nofree
; NEVER: @unset nofree
; NEVER: @look_up nofree
declare i64 @ftell(ptr nofree captures(none)) nounwind
declare i32 @unsetenv(ptr nofree captures(none) readonly) nounwind
declare ptr @getpwnam(ptr nofree captures(none) readonly) nounwind

define i64 @tell(ptr %stream) {
  %position = call i64 @ftell(ptr %stream)
  ret i64 %position
}

define i32 @unset(ptr %name) {
  %status = call i32 @unsetenv(ptr %name)
  ret i32 %status
}

define ptr @look_up(ptr %name) {
  %entry = call ptr @getpwnam(ptr %name)
  ret ptr %entry
}
