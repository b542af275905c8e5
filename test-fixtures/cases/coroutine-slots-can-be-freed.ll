; Splitting moves `%a` into the coroutine's frame, which `@leaf` frees.
; NEVER: @leaf %p dereferenceable-4

declare ptr @malloc(i64)
declare void @free(ptr)
define internal i32 @leaf(ptr %p, ptr %h) {
  %v = load i32, ptr %p
  call void @llvm.coro.destroy(ptr %h)
  ret i32 %v
}
define ptr @co() presplitcoroutine {
  %a = alloca i32
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %n = call i64 @llvm.coro.size.i64()
  %m = call ptr @malloc(i64 %n)
  %h = call ptr @llvm.coro.begin(token %id, ptr %m)
  store i32 1, ptr %a
  %t = call token @llvm.coro.save(ptr %h)
  %r = call i32 @leaf(ptr %a, ptr %h)
  %s = call i8 @llvm.coro.suspend(token %t, i1 false)
  switch i8 %s, label %end [i8 0, label %clean  i8 1, label %clean]
clean:
  %f = call ptr @llvm.coro.free(token %id, ptr %h)
  call void @free(ptr %f)
  br label %end
end:
  call void @llvm.coro.end(ptr %h, i1 false, token none)
  ret ptr %h
}
