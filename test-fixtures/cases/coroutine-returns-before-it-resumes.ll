; The way out of a suspension runs before the resumption, and so does the caller.
; DIFFERENT: @returns_cell %v 1
; DIFFERENT: @writes_slot %v 1
; MAY-BE: @writes_slot %v 2
@handle = global ptr null
@seen = global i32 0
declare noalias ptr @malloc(i64)
define ptr @returns_cell() presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %frame = call ptr @malloc(i64 %size)
  %hdl = call ptr @llvm.coro.begin(token %id, ptr %frame)
  store ptr %hdl, ptr @handle
  %cell = call ptr @malloc(i64 4)
  store i32 1, ptr %cell
  %s = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %s, label %out [ i8 0, label %resume ]
resume:
  %v = load i32, ptr %cell
  store i32 %v, ptr @seen
  br label %out
out:
  call void @llvm.coro.end(ptr %hdl, i1 false, token none)
  ret ptr %cell
}

define ptr @writes_slot() presplitcoroutine {
entry:
  %slot = alloca i32
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %frame = call ptr @malloc(i64 %size)
  %hdl = call ptr @llvm.coro.begin(token %id, ptr %frame)
  store i32 1, ptr %slot
  %s = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %s, label %out [ i8 0, label %resume ]
resume:
  %v = load i32, ptr %slot
  store i32 %v, ptr @seen
  br label %out
out:
  store i32 2, ptr %slot
  call void @llvm.coro.end(ptr %hdl, i1 false, token none)
  ret ptr %hdl
}
