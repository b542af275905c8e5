; Ranges read the same facts of a call as attributes do.
; WITHIN: @digit %d 0 9
; MAY-BE: @unchecked %d 200
; WITHIN: @caught %status 0 0

declare void @abort() noreturn

define void @fail() {
  call void @abort()
  unreachable
}

define weak void @may_fail() {
  call void @abort()
  unreachable
}

define i32 @digit(i32 %x) {
  %large = icmp ugt i32 %x, 9
  br i1 %large, label %bad, label %good
bad:
  call void @fail()
  br label %good
good:
  %d = add i32 %x, 0
  ret i32 %d
}

define i32 @unchecked(i32 %x) {
  %large = icmp ugt i32 %x, 9
  br i1 %large, label %bad, label %good
bad:
  call void @may_fail()
  br label %good
good:
  %d = add i32 %x, 0
  ret i32 %d
}

define void @quiet() {
  ret void
}

declare i32 @personality(...)

define i32 @caught() personality ptr @personality {
entry:
  invoke void @quiet() to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  %status = phi i32 [ 0, %entry ], [ 1, %pad ]
  ret i32 %status
}
