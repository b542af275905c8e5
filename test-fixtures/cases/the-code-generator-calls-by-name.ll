; The code generator turns `llvm.memcpy` and a wide division into calls by name, which a local function then takes.
; NEVER: @memcpy %to nonnull
; NEVER: @memcpy %to unaliased
; MAY-BE: @memcpy %n 7
; MAY-BE: @__udivti3 %b 7

define internal ptr @memcpy(ptr %to, ptr %from, i64 %n) {
  ret ptr %to
}

define internal i128 @__udivti3(i128 %a, i128 %b) {
  ret i128 %a
}

define i128 @direct(ptr %from) {
  %slot = alloca i32
  call ptr @memcpy(ptr %slot, ptr %from, i64 4)
  %q = call i128 @__udivti3(i128 4, i128 2)
  ret i128 %q
}

define i128 @hidden(ptr %to, ptr %from, i64 %n, i128 %a, i128 %b) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)
  %q = udiv i128 %a, %b
  ret i128 %q
}
