; A new lifetime leaves undef in the slot.
; NEVER: @f ret nonnull
; NEVER: @r %p returned
; NEVER: @through_cast %p returned
; HOLDS: @one_lifetime %p returned
@g = global i32 0
define void @look(ptr %s) { ret void }
define ptr @f() {
  %s = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %s)
  store ptr @g, ptr %s
  call void @look(ptr %s)
  call void @llvm.lifetime.end.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %s)
  %v = load ptr, ptr %s
  ret ptr %v
}
define ptr @r(ptr %p) {
  %s = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %s)
  store ptr %p, ptr %s
  call void @look(ptr %s)
  call void @llvm.lifetime.end.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %s)
  %v = load ptr, ptr %s
  ret ptr %v
}
define ptr @control() {
  %s = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %s)
  store ptr @g, ptr %s
  call void @llvm.lifetime.end.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %s)
  %v = load ptr, ptr %s
  ret ptr %v
}
define ptr @one_lifetime(ptr %p) {
  %s = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %s)
  store ptr %p, ptr %s
  call void @look(ptr %s)
  %v = load ptr, ptr %s
  call void @llvm.lifetime.end.p0(ptr %s)
  ret ptr %v
}
define ptr @through_cast(ptr %p) {
  %s = alloca ptr
  %bytes = bitcast ptr %s to ptr
  store ptr %p, ptr %s
  call void @look(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %bytes)
  %v = load ptr, ptr %s
  ret ptr %v
}
