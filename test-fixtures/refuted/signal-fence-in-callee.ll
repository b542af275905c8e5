; A `singlethread` ordering is `nosync`, but lets a signal handler's writes in, whatever memory the callee names.

@flag = global i32 3

define void @waits() memory(inaccessiblemem: readwrite) {
  fence syncscope("singlethread") acquire
  ret void
}

define void @waits_in_callee() nosync {
  call void @waits()
  ret void
}

define weak void @replaceable() nosync memory(inaccessiblemem: readwrite) {
  fence syncscope("singlethread") acquire
  ret void
}

define void @polls() {
  %first = load i32, ptr @flag
  call void @waits()
  %second = load i32, ptr @flag
  call void @waits_in_callee() memory(inaccessiblemem: readwrite)
  %third = load i32, ptr @flag
  call void @replaceable()
  %fourth = load i32, ptr @flag
  ret void
}
