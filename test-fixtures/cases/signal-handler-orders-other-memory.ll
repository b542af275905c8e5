; An acquire within one thread makes the writes of a signal handler appear.
; NEVER: @wait no-write-other
define void @wait(ptr %flag) noinline {
entry:
  br label %l
l:
  %v = load atomic i32, ptr %flag syncscope("singlethread") acquire, align 4
  %c = icmp eq i32 %v, 0
  br i1 %c, label %l, label %d
d:
  ret void
}
@flag = global i32 0
@data = global i32 0
declare ptr @signal(i32, ptr)
declare i32 @alarm(i32)
define void @handler(i32 %s) {
  store i32 42, ptr @data
  store atomic i32 1, ptr @flag syncscope("singlethread") release, align 4
  ret void
}
define i32 @main() {
  call ptr @signal(i32 14, ptr @handler)
  call i32 @alarm(i32 1)
  store i32 7, ptr @data
  call void @wait(ptr @flag)
  %v = load i32, ptr @data
  ret i32 %v
}
