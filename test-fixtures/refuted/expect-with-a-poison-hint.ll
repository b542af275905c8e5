; A poison hint does not reach the result, so %low equals %rest. The interpreter once let it through.
declare i3 @llvm.expect.i3(i3, i3)

define i3 @f(i3 %n) {
  %same = call i3 @llvm.expect.i3(i3 %n, i3 poison)
  %rest = urem i3 %same, -4
  %low = and i3 %n, 3
  ret i3 %low
}
