; A tag survives a trip through one integer, as rustc returns a small `Result`, and literals decide a comparison.
target datalayout = "e-i64:64"

declare void @abort()
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; The slot changes after it is read.
define i40 @pack(i8 %tag, ptr %bytes) {
  %result = alloca [8 x i8]
  %payload = getelementptr inbounds i8, ptr %result, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %payload, ptr %bytes, i64 4, i1 false)
  store i8 %tag, ptr %result
  %packed = load i40, ptr %result
  store i8 0, ptr %result
  ret i40 %packed
}

define void @unwrap(i40 %packed) {
  %result = alloca [8 x i8]
  store i40 %packed, ptr %result
  %tag = load i8, ptr %result
  %is_error = icmp ne i8 %tag, 0
  br i1 %is_error, label %stop, label %done
stop:
  call void @abort()
  unreachable
done:
  ret void
}

; EFFECTS: @unwraps_a_value never never never
define void @unwraps_a_value(ptr %bytes) {
  %packed = call i40 @pack(i8 0, ptr %bytes)
  call void @unwrap(i40 %packed)
  ret void
}

; EFFECTS: @unwraps_an_error never never may
define void @unwraps_an_error(ptr %bytes) {
  %packed = call i40 @pack(i8 1, ptr %bytes)
  call void @unwrap(i40 %packed)
  ret void
}

define void @clamp(float %low, float %high) {
  %is_ordered = fcmp ole float %low, %high
  br i1 %is_ordered, label %done, label %stop
stop:
  call void @abort()
  unreachable
done:
  ret void
}

; EFFECTS: @ordered never never never
define void @ordered() {
  call void @clamp(float -1.0, float 1.0)
  call void @clamp(float 0.0, float -0.0)
  ret void
}

; EFFECTS: @reversed never never may
define void @reversed() {
  call void @clamp(float 1.0, float -1.0)
  ret void
}

; EFFECTS: @not_a_number never never may
define void @not_a_number() {
  call void @clamp(float 0x7FF8000000000000, float 1.0)
  ret void
}
