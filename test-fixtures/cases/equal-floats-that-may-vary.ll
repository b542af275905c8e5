; Each fmuladd may or may not be fused, and an nsz phi may flip the sign of a
; zero, so neither has one value for the same operands.
; DIFFERENT: @fused %first %second
; DIFFERENT: @signless %loose %exact

declare float @llvm.fmuladd.f32(float, float, float)

define float @fused(float noundef %x, float noundef %y, float noundef %z) {
  %first = call float @llvm.fmuladd.f32(float %x, float %y, float %z)
  %second = call float @llvm.fmuladd.f32(float %x, float %y, float %z)
  %r = fsub float %first, %second
  ret float %r
}

define float @signless(i1 noundef %c, float noundef %x) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %loose = phi nsz float [ 0.0, %entry ], [ %x, %side ]
  %exact = phi float [ 0.0, %entry ], [ %x, %side ]
  ret float %exact
}
