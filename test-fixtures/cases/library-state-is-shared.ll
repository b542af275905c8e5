; atof sets errno when its result underflows. Writing to a stream from
; open_memstream can free the buffer that the last fflush handed out. The
; library keeps every open stream in a list, which fflush(NULL) writes through.
; DIFFERENT: @parse %before %after
; NEVER: @log nofree
; NEVER: @open ret noalias

; The interpreter knows these only by what is written here.
declare double @atof(ptr readonly captures(none)) nocallback nofree nosync nounwind willreturn memory(read, errnomem: readwrite)
declare i32 @fputs(ptr readonly captures(none), ptr nofree captures(none)) nounwind
declare ptr @fopen(ptr readonly captures(none), ptr readonly captures(none)) nofree nounwind

define i32 @parse(ptr %text, ptr %errno) {
  %before = load i32, ptr %errno
  %number = call double @atof(ptr %text)
  %after = load i32, ptr %errno
  %r = sub i32 %after, %before
  ret i32 %r
}

define void @log(ptr %text, ptr %stream) {
  %r = call i32 @fputs(ptr %text, ptr %stream)
  ret void
}

define ptr @open(ptr %name, ptr %mode) {
  %r = call ptr @fopen(ptr %name, ptr %mode)
  ret ptr %r
}
