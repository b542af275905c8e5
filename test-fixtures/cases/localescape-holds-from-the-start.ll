; `llvm.localescape` is a note for the code generator, so its slots can be reached before it.
; NEVER: @child %p unaliased
; MAY-BE: @parent %v 1

declare ptr @llvm.localaddress()
declare void @llvm.localescape(...)
declare ptr @llvm.localrecover(ptr, ptr, i32)

define internal i32 @child(ptr %p, ptr %frame) {
  %q = call ptr @llvm.localrecover(ptr @passes, ptr %frame, i32 0)
  store i32 1, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @passes() {
  %slot = alloca i32
  %frame = call ptr @llvm.localaddress()
  %v = call i32 @child(ptr %slot, ptr %frame)
  call void (...) @llvm.localescape(ptr %slot)
  ret i32 %v
}

define void @writes(ptr %frame) {
  %q = call ptr @llvm.localrecover(ptr @parent, ptr %frame, i32 0)
  store i32 1, ptr %q
  ret void
}

define i32 @parent() {
  %slot = alloca i32
  %frame = call ptr @llvm.localaddress()
  store i32 0, ptr %slot
  call void @writes(ptr %frame)
  %v = load i32, ptr %slot
  call void (...) @llvm.localescape(ptr %slot)
  ret i32 %v
}
