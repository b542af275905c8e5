; Both arms are dereferenceable, but a poison condition makes the result poison.

@first = global i32 0
@second = global i32 0

define ptr @either(i1 %c) {
  %p = select i1 %c, ptr @first, ptr @second
  ret ptr %p
}

; The pointer comes back into the object, but it was poison on the way.
define void @out_and_back() {
  %outside = getelementptr inbounds i8, ptr @first, i64 100
  %back = getelementptr inbounds i8, ptr %outside, i64 -100
  call void @ignore(ptr %back)
  ret void
}

define internal void @ignore(ptr %p) {
  ret void
}
