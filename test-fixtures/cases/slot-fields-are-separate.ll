; Fields of a stack slot are followed one by one, through memcpy and through a
; slot that holds the address of another. A later store hides an earlier one.
; HOLDS: @two_fields %kept no-capture-provenance
; NEVER: @two_fields %leaked no-capture-provenance
; HOLDS: @copied %p no-capture-provenance
; HOLDS: @copied %p nonnull
; HOLDS: @copied no-write-other
; NEVER: @copied %p no-write
; HOLDS: @doubly_indirect %p no-capture-provenance
; HOLDS: @doubly_indirect no-read-other
; HOLDS: @overwritten %p no-capture-provenance
; NEVER: @maybe_overwritten %p no-capture-provenance
; NEVER: @half_overwritten %p no-capture-provenance
; NEVER: @any_element %p no-write
; HOLDS: @any_element %p no-capture-provenance
; HOLDS: @any_element no-write-other
; NEVER: @written_through_holder %p no-capture-provenance

@sink = global ptr null

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @two_fields(ptr %kept, ptr %leaked) {
  %pair = alloca { ptr, ptr }
  %second = getelementptr inbounds { ptr, ptr }, ptr %pair, i32 0, i32 1
  store ptr %kept, ptr %pair
  store ptr %leaked, ptr %second
  %back = load ptr, ptr %second
  store ptr %back, ptr @sink
  ret void
}

define void @copied(ptr %p) {
  %from = alloca { i64, ptr }
  %to = alloca { i64, ptr }
  %in = getelementptr inbounds i8, ptr %from, i64 8
  store ptr %p, ptr %in
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  %out = getelementptr inbounds i8, ptr %to, i64 8
  %back = load ptr, ptr %out
  store i8 1, ptr %back
  ret void
}

define i8 @doubly_indirect(ptr %p) {
  %inner = alloca ptr
  %outer = alloca ptr
  store ptr %p, ptr %inner
  store ptr %inner, ptr %outer
  %slot = load ptr, ptr %outer
  %back = load ptr, ptr %slot
  %v = load i8, ptr %back
  ret i8 %v
}

define ptr @overwritten(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  store ptr null, ptr %slot
  %back = load ptr, ptr %slot
  ret ptr %back
}

define ptr @maybe_overwritten(ptr %p, i1 %c) {
entry:
  %slot = alloca ptr
  store ptr %p, ptr %slot
  br i1 %c, label %clear, label %done
clear:
  store ptr null, ptr %slot
  br label %done
done:
  %back = load ptr, ptr %slot
  ret ptr %back
}

define ptr @half_overwritten(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  store i8 0, ptr %slot
  %back = load ptr, ptr %slot
  ret ptr %back
}

define void @any_element(ptr %p, ptr %q, i64 %i) {
  %array = alloca [2 x ptr]
  %second = getelementptr inbounds ptr, ptr %array, i64 1
  store ptr %p, ptr %array
  store ptr %q, ptr %second
  %at = getelementptr inbounds ptr, ptr %array, i64 %i
  %back = load ptr, ptr %at
  store i8 1, ptr %back
  ret void
}

define ptr @written_through_holder(ptr %p) {
  %inner = alloca ptr
  %outer = alloca ptr
  store ptr null, ptr %inner
  store ptr %inner, ptr %outer
  %slot = load ptr, ptr %outer
  store ptr %p, ptr %slot
  %back = load ptr, ptr %inner
  ret ptr %back
}

; An intrinsic needs no declaration.
; HOLDS: @undeclared_fill %p no-capture-address
; HOLDS: @undeclared_fill no-write-other
define void @undeclared_fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}
