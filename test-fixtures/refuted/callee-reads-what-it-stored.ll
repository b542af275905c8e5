; Refuted: @caller: no read of parameter 0. The unknown code can find the copy, if it knows the object.
@node = global { ptr, ptr, i32, i32, ptr } { ptr @node, ptr @node, i32 1, i32 2, ptr null }

declare void @unknown()

define void @caller(ptr %p) {
  call void @links(i1 false, ptr %p)
  ret void
}

define void @links(i1 %unused, ptr %p) {
  store ptr %p, ptr %p
  call void @unknown()
  ret void
}
