; A frozen poison is any value, also once a callee is inlined or a comparison is folded.
target triple = "x86_64-unknown-linux-gnu"

declare void @abort()

define void @check(i32 %x) {
  %large = icmp ugt i32 %x, 1000
  br i1 %large, label %stop, label %done
stop:
  call void @abort()
  unreachable
done:
  ret void
}

; EFFECTS: @folded never never may
define void @folded(i32 range(i32 0, 10) %x) {
  call void @check(i32 1)
  %small = icmp ult i32 %x, 10
  %frozen = freeze i1 %small
  br i1 %frozen, label %done, label %stop
stop:
  call void @abort()
  unreachable
done:
  ret void
}

define void @limited(i32 range(i32 0, 10) %x) {
  %frozen = freeze i32 %x
  %large = icmp ugt i32 %frozen, 1000
  br i1 %large, label %stop, label %done
stop:
  call void @abort()
  unreachable
done:
  ret void
}

; EFFECTS: @out_of_range never never may
define void @out_of_range() {
  call void @limited(i32 20)
  ret void
}

define void @defined(i32 noundef %x) {
  %frozen = freeze i32 %x
  %large = icmp ugt i32 %frozen, 1000
  br i1 %large, label %stop, label %done
stop:
  call void @abort()
  unreachable
done:
  ret void
}

; EFFECTS: @in_range never never never
define void @in_range() {
  call void @defined(i32 20)
  ret void
}
