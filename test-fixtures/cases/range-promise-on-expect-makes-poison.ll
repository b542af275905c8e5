; With %x = 50 the call is poison, so its freeze can be anything.
; MAY-BE: @f %again 1000

declare i32 @llvm.expect.i32(i32, i32)

define i32 @f(i32 noundef %x) {
entry:
  %promised = call range(i32 0, 10) i32 @llvm.expect.i32(i32 %x, i32 0)
  %frozen = freeze i32 %promised
  %is_small = icmp ult i32 %x, 100
  br i1 %is_small, label %small, label %large
small:
  %again = add i32 %frozen, 0
  ret i32 %again
large:
  ret i32 0
}
