; Only a pointer that is obtained after a copy has escaped can be that copy.
; HOLDS: @wraps %p nofree
; HOLDS: @wraps %p no-write
; HOLDS: @above_wraps %p nofree
; NEVER: @then_calls %p nofree
; NEVER: @reloads %p no-write
; NEVER: @in_a_loop %p nofree
; NEVER: @handed_back %p no-write
; NEVER: @after_a_second_return %p nofree

@kept = global ptr null

declare ptr @make()
declare i32 @setjmp(ptr) returns_twice

define void @wraps(ptr %p) {
  %box = call ptr @make()
  store ptr %p, ptr %box
  %tag = getelementptr inbounds i8, ptr %box, i64 8
  store i8 1, ptr %tag
  ret void
}

define void @above_wraps(ptr %p) {
  call void @wraps(ptr %p)
  ret void
}

define void @then_calls(ptr %p) {
  call void @wraps(ptr %p)
  call ptr @make()
  ret void
}

define void @reloads(ptr %p) {
  store ptr %p, ptr @kept
  %q = load ptr, ptr @kept
  store i8 0, ptr %q
  ret void
}

define void @in_a_loop(ptr %p, i1 %again) {
  br label %loop
loop:
  call ptr @make()
  store ptr %p, ptr @kept
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define ptr @exchange(ptr %p) {
  store ptr %p, ptr @kept
  %q = load ptr, ptr @kept
  ret ptr %q
}

define void @handed_back(ptr %p) {
  %q = call ptr @exchange(ptr %p)
  store i8 0, ptr %q
  ret void
}

define void @after_a_second_return(ptr %p, ptr %buffer) {
  call i32 @setjmp(ptr %buffer)
  call ptr @make()
  store ptr %p, ptr @kept
  ret void
}
