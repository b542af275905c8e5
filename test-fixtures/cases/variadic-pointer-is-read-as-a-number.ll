; A union or a struct that holds a pointer is passed as that pointer, and the callee may load any of its bits.
; NEVER: @to_low_half %p no-capture-address
; NEVER: @to_float %p no-capture-address
; HOLDS: @to_counter %p no-capture-address

target datalayout = "e-p:64:64"

@number = global i32 0
@real = global double 0.0

declare void @llvm.va_start.p0(ptr)

define void @low_half(i32 %n, ...) {
  %ap = alloca ptr
  call void @llvm.va_start.p0(ptr %ap)
  %area = load ptr, ptr %ap
  %bits = load i32, ptr %area
  store i32 %bits, ptr @number
  ret void
}

define void @to_low_half(ptr %p) {
  call void (i32, ...) @low_half(i32 0, ptr %p)
  ret void
}

define void @as_float(i32 %n, ...) {
  %ap = alloca ptr
  call void @llvm.va_start.p0(ptr %ap)
  %area = load ptr, ptr %ap
  %bits = load double, ptr %area
  store double %bits, ptr @real
  ret void
}

define void @to_float(ptr %p) {
  call void (i32, ...) @as_float(i32 0, ptr %p)
  ret void
}

define void @counter(i32 %n, ...) {
  %ap = alloca ptr
  call void @llvm.va_start.p0(ptr %ap)
  %count = va_arg ptr %ap, i32
  store i32 %count, ptr @number
  ret void
}

define void @to_counter(ptr %p) {
  call void (i32, ...) @counter(i32 0, i32 1, ptr %p)
  ret void
}
