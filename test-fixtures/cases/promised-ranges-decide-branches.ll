; A branch that a parameter's `range` or a callee's result decides keeps nothing alive.
; HOLDS: @by_parameter nofree
; HOLDS: @by_constant nofree
; HOLDS: @by_result nofree
; NEVER: @too_wide nofree

declare void @unknown()

define void @by_parameter(i32 range(i32 0, 8) %bits) {
  %is_bad = icmp ugt i32 %bits, 8
  br i1 %is_bad, label %bad, label %done
bad:
  call void @unknown()
  br label %done
done:
  ret void
}

define void @by_constant(i1 range(i1 0, 1) %is_bad) {
  br i1 %is_bad, label %bad, label %done
bad:
  call void @unknown()
  br label %done
done:
  ret void
}

define i32 @low(i32 %x) {
  %r = and i32 %x, 7
  ret i32 %r
}

define void @by_result(i32 %x) {
  %bits = call i32 @low(i32 %x)
  %is_bad = icmp eq i32 %bits, 8
  br i1 %is_bad, label %bad, label %done
bad:
  call void @unknown()
  br label %done
done:
  ret void
}

define void @too_wide(i32 range(i32 0, 10) %bits) {
  %is_bad = icmp ugt i32 %bits, 8
  br i1 %is_bad, label %bad, label %done
bad:
  call void @unknown()
  br label %done
done:
  ret void
}
