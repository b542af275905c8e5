; The load breaks its !range, so it is poison and the freeze is any value.
; MAY-BE: @frozen_load %f 77

define i8 @frozen_load() {
  %slot = alloca i8
  store i8 100, ptr %slot
  %v = load i8, ptr %slot, !range !0
  %f = freeze i8 %v
  ret i8 %f
}

!0 = !{i8 0, i8 10}
