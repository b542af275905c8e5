; `noundef` turns poison into undefined behaviour, also the poison that another attribute makes.
; NEVER: @loaded ret noundef
; HOLDS: @tested ret noundef
; NEVER: @shifted ret noundef
; NEVER: @unset ret noundef
; NEVER: @not_null ret noundef
; HOLDS: @global ret noundef
; NEVER: @overaligned ret noundef
; NEVER: @narrow ret noundef
; HOLDS: @wide ret noundef
; NEVER: @finite ret noundef
; NEVER: @lanes ret noundef
; NEVER: @promised_at_call ret noundef
; NEVER: @promised_on_load ret noundef
; HOLDS: @pair ret noundef
; NEVER: @half_pair ret noundef
; NEVER: @fast ret noundef
; NEVER: @outside ret noundef
; NEVER: @sanitized ret noundef
; HOLDS: @even ret noundef
; HOLDS: @decides %c noundef
; NEVER: @compares %x noundef
; NEVER: @stores %x noundef
; HOLDS: @given %x noundef
; NEVER: @given %limited noundef
; NEVER: @given %at_call noundef

@byte = global i8 0, align 1

define i32 @loaded(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i1 @tested(ptr %p) {
  %v = load i1, ptr %p
  br i1 %v, label %yes, label %no
yes:
  ret i1 %v
no:
  ret i1 false
}

define i32 @shifted(i32 noundef %x, i32 noundef %by) {
  %v = shl i32 %x, %by
  ret i32 %v
}

define i32 @unset(i1 noundef %c) {
  %slot = alloca i32
  br i1 %c, label %set, label %done
set:
  store i32 1, ptr %slot
  br label %done
done:
  %v = load i32, ptr %slot
  ret i32 %v
}

define nonnull ptr @not_null(ptr noundef %p) {
  ret ptr %p
}

define nonnull ptr @global() {
  ret ptr @byte
}

define align 8 ptr @overaligned() {
  ret ptr @byte
}

define range(i32 0, 8) i32 @narrow(i32 noundef %x) {
  %v = and i32 %x, 15
  ret i32 %v
}

define range(i32 0, 32) i32 @wide(i32 noundef %x) {
  %v = and i32 %x, 15
  ret i32 %v
}

define nofpclass(nan) double @finite(double noundef %x) {
  ret double %x
}

define range(i8 0, 2) <2 x i8> @lanes(<2 x i8> noundef %x) {
  ret <2 x i8> %x
}

define i32 @promised_at_call(i32 noundef %x) {
  %v = call range(i32 0, 4) i32 @wide(i32 %x)
  ret i32 %v
}

define ptr @promised_on_load(ptr noundef %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %v = load ptr, ptr %slot, !align !0
  ret ptr %v
}

define { i8, i8 } @pair(i8 noundef %x) {
  %first = insertvalue { i8, i8 } poison, i8 %x, 0
  %both = insertvalue { i8, i8 } %first, i8 1, 1
  ret { i8, i8 } %both
}

define { i8, i8 } @half_pair(i8 noundef %x) {
  %first = insertvalue { i8, i8 } poison, i8 %x, 0
  %again = insertvalue { i8, i8 } %first, i8 1, 0
  ret { i8, i8 } %again
}

define double @fast(double noundef %x) {
  %v = fadd nnan double %x, %x
  ret double %v
}

define ptr @outside() {
  ret ptr getelementptr inbounds (i8, ptr @byte, i64 9)
}

define i32 @sanitized() sanitize_memory {
  ret i32 0
}

define i1 @even(i8 noundef %n) {
  %zero = icmp eq i8 %n, 0
  br i1 %zero, label %done, label %more
more:
  %less = add i8 %n, -1
  %odd = call i1 @even(i8 %less)
  %v = xor i1 %odd, true
  ret i1 %v
done:
  ret i1 true
}

define void @decides(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  ret void
no:
  ret void
}

; The low bits of `%x` may be undefined.
define void @compares(i8 %x) {
  %c = icmp slt i8 %x, 0
  br i1 %c, label %yes, label %no
yes:
  ret void
no:
  ret void
}

define void @stores(ptr %p, i8 %x) {
  store i8 %x, ptr %p
  ret void
}

define internal void @given(i8 %x, i8 range(i8 0, 4) %limited, ptr %at_call) {
  ret void
}

define void @caller(i8 noundef %x, ptr noundef %p) {
  call void @given(i8 %x, i8 %x, ptr nonnull %p)
  ret void
}

!0 = !{i64 8}
