; The layout says that null has all bits set.
; MAY-BE: @bits %n -1
; MAY-BE: @zeroed %is_null 0
; NEVER: @read %p nonnull
; NEVER: @has_address %p nonnull

target datalayout = "po:64:64"

define i64 @bits() {
  %n = ptrtoint ptr null to i64
  ret i64 %n
}

define i1 @zeroed() {
  %slot = alloca i64
  store i64 0, ptr %slot
  %p = load ptr, ptr %slot
  %is_null = icmp eq ptr %p, null
  ret i1 %is_null
}

define i8 @read(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define void @has_address(ptr %p) {
  %address = ptrtoaddr ptr %p to i64
  %is_set = icmp ne i64 %address, 0
  call void @llvm.assume(i1 %is_set)
  ret void
}
