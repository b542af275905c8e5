; Each use of an `undef` lane or field picks afresh, wherever it has been.
; DIFFERENT: @viaphi %d zeroinitializer
; DIFFERENT: @agg %d 0
; DIFFERENT: @field %d zeroinitializer
define <2 x i8> @viaphi(i1 noundef %c, <2 x i8> noundef %x) {
e:
  br i1 %c, label %a, label %j
a:
  br label %j
j:
  %v = phi <2 x i8> [ <i8 undef, i8 1>, %e ], [ %x, %a ]
  %d = sub <2 x i8> %v, %v
  ret <2 x i8> %d
}
define i8 @agg(i1 noundef %c, i8 noundef %x) {
e:
  %s = insertvalue {i8, i8} undef, i8 %x, 0
  br i1 %c, label %a, label %j
a:
  br label %j
j:
  %v = phi {i8, i8} [ %s, %e ], [ zeroinitializer, %a ]
  %u = extractvalue {i8, i8} %v, 1
  %d = sub i8 %u, %u
  ret i8 %d
}
define <2 x i8> @field() {
  %v = extractvalue {<2 x i8>} {<2 x i8> <i8 undef, i8 1>}, 0
  %d = sub <2 x i8> %v, %v
  ret <2 x i8> %d
}
