; Each operation that makes a NaN picks its bits, so what shows them of one result says nothing of another.

declare float @llvm.copysign.f32(float, float)
declare { float, i32 } @llvm.frexp.f32.i32(float)

; MAY-BE: @signs %second 0
define i1 @signs(float noundef %x, float noundef %y) {
  %a = fadd float %x, %y
  %b = fadd float %y, %x
  %sign.a = call float @llvm.copysign.f32(float 1.0, float %a)
  %sign.b = call float @llvm.copysign.f32(float 1.0, float %b)
  %first = fcmp olt float %sign.a, 0.0
  br i1 %first, label %negative, label %other
negative:
  %second = fcmp olt float %sign.b, 0.0
  ret i1 %second
other:
  ret i1 true
}

; MAY-BE: @through_a_phi %differences 1
define i32 @through_a_phi(float noundef %x, float noundef %y, i1 noundef %c) {
  br i1 %c, label %left, label %right
left:
  %of.x = fdiv float %x, 0.0
  br label %merge
right:
  %of.y = fdiv float %y, 0.0
  br label %merge
merge:
  %either = phi float [ %x, %left ], [ %y, %right ]
  %a = phi float [ %of.x, %left ], [ %of.y, %right ]
  %b = fdiv float %either, 0.0
  %bits.a = bitcast float %a to i32
  %bits.b = bitcast float %b to i32
  %differences = xor i32 %bits.a, %bits.b
  ret i32 %differences
}

; MAY-BE: @in_a_struct %differences 1
define i32 @in_a_struct(float noundef %x) {
  %a = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %b = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %part.a = extractvalue { float, i32 } %a, 0
  %part.b = extractvalue { float, i32 } %b, 0
  %bits.a = bitcast float %part.a to i32
  %bits.b = bitcast float %part.b to i32
  %differences = xor i32 %bits.a, %bits.b
  ret i32 %differences
}

define i1 @has_sign(ptr %p) {
  %x = load float, ptr %p
  %sum = fadd float %x, %x
  %sign = call float @llvm.copysign.f32(float 1.0, float %sum)
  %r = fcmp olt float %sign, 0.0
  ret i1 %r
}

define i8 @lowest_byte(ptr %p) {
  %slot = alloca float
  %x = load float, ptr %p
  %sum = fadd float %x, %x
  store float %sum, ptr %slot
  %r = load i8, ptr %slot
  ret i8 %r
}

; DIFFERENT: @in_callees %a %b
; DIFFERENT: @in_callees %c %d
define void @in_callees(ptr %p) {
  %a = call i1 @has_sign(ptr %p)
  %b = call i1 @has_sign(ptr %p)
  %c = call i8 @lowest_byte(ptr %p)
  %d = call i8 @lowest_byte(ptr %p)
  ret void
}
