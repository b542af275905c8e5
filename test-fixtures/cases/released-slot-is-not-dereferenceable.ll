; stackrestore has released %a, so @ignore's %p must not be dereferenceable(64).
; NEVER: @ignore %p dereferenceable
define internal void @ignore(ptr %p) {
  ret void
}

define void @f() {
  %s = call ptr @llvm.stacksave.p0()
  br label %b
b:
  %a = alloca [64 x i8]
  call void @llvm.stackrestore.p0(ptr %s)
  call void @ignore(ptr %a)
  ret void
}

declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
