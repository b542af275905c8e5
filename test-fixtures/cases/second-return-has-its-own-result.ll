; The second result of a `returns_twice` function does not come from its `ret`.
; NEVER: @run noreturn
; DIFFERENT: @run %pass 0
target triple = "x86_64-unknown-linux-gnu"
@buf = global [3 x i64] zeroinitializer
define i32 @save(ptr %b) returns_twice noinline "frame-pointer"="all" {
  call void asm sideeffect "movq (%rbp), %rax; movq %rax, ($0); movq 8(%rbp), %rax; movq %rax, 8($0); leaq 16(%rbp), %rax; movq %rax, 16($0)", "{di},~{rax},~{memory}"(ptr %b)
  ret i32 0
}
define void @jump(ptr %b) noinline {
  call void asm sideeffect "movq ($0), %rbp; movq 16($0), %rsp; movl $$1, %eax; jmp *8($0)", "{di},~{memory}"(ptr %b)
  unreachable
}
define i32 @run() noinline "frame-pointer"="all" {
  %pass = call i32 @save(ptr @buf) returns_twice
  %first = icmp eq i32 %pass, 0
  br i1 %first, label %go, label %back
go:
  call void @jump(ptr @buf)
  unreachable
back:
  ret i32 7
}
