; A checked call traps on a wrong address, and a catch runs the exception's constructor and destructor.
; NEVER: @checked willreturn
; NEVER: @checked %p nonnull
; NEVER: @catches willreturn
; NEVER: @catches norecurse
; HOLDS: @unchecked willreturn
define void @first() { ret void }
define void @second() { ret void }

define void @checked(i1 %c, ptr %p) {
  %callee = select i1 %c, ptr @first, ptr @second
  call void %callee() [ "kcfi"(i32 1) ]
  store i32 0, ptr %p
  ret void
}

define void @unchecked(i1 %c) {
  %callee = select i1 %c, ptr @first, ptr @second
  call void %callee()
  ret void
}

declare void @throws() nocallback willreturn
declare i32 @__CxxFrameHandler3(...)

define void @catches() personality ptr @__CxxFrameHandler3 {
  invoke void @throws() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %pad to label %done
done:
  ret void
}
