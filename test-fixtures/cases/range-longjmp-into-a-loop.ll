; longjmp comes back under the guard of an earlier iteration, after %x has been
; computed again.
; MAY-BE: @reentered %y 100

@context = global [32 x i64] zeroinitializer, align 16

declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn
declare i8 @next()

define void @reentered() {
entry:
  br label %loop
loop:
  %x = call i8 @next()
  %small = icmp ult i8 %x, 10
  br i1 %small, label %save, label %jump
save:
  %pass = call i32 @_setjmp(ptr @context)
  %y = add i8 %x, 0
  br label %loop
jump:
  call void @longjmp(ptr @context, i32 1)
  unreachable
}
