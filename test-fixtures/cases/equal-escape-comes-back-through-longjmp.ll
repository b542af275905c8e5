; The block escapes below the load in the CFG, but longjmp runs the load again
; afterwards, and by then @modify can reach the block.
; DIFFERENT: @escapes_later %seen 1

@context = global [32 x i64] zeroinitializer, align 16

declare noalias ptr @malloc(i64)
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn
declare void @publish(ptr)
declare void @modify()

define i8 @escapes_later() {
entry:
  %cell = call ptr @malloc(i64 1)
  %pass = call i32 @_setjmp(ptr @context)
  store i8 1, ptr %cell
  call void @modify()
  %seen = load i8, ptr %cell
  %first = icmp eq i32 %pass, 0
  br i1 %first, label %jump, label %done
jump:
  call void @publish(ptr %cell)
  call void @longjmp(ptr @context, i32 1)
  unreachable
done:
  ret i8 %seen
}
