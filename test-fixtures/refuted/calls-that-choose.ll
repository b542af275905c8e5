; Two calls that write nothing still differ if the callee makes a choice.

define internal ptr @address_of_copy(ptr byval(i64) %copy) {
  ret ptr %copy
}

define internal i64 @address_of_slot() {
  %slot = alloca i8
  %address = ptrtoint ptr %slot to i64
  ret i64 %address
}

define internal i32 @frozen() {
  %any = freeze i32 poison
  ret i32 %any
}

define internal i32 @frozen_in_callee() {
  %any = call i32 @frozen()
  ret i32 %any
}

define void @twice(ptr %p) {
  %copy1 = call ptr @address_of_copy(ptr byval(i64) %p)
  %copy2 = call ptr @address_of_copy(ptr byval(i64) %p)
  %slot1 = call i64 @address_of_slot()
  %slot2 = call i64 @address_of_slot()
  %any1 = call i32 @frozen_in_callee()
  %any2 = call i32 @frozen_in_callee()
  ret void
}

; No attribute rules a choice out, where the body is not analysed or not known.

define linkonce_odr ptr @replaceable() memory(read) {
  %slot = alloca i32
  ret ptr %slot
}

@chosen = global ptr @frozen

define void @twice_unseen() {
  %slot1 = call ptr @replaceable()
  %slot2 = call ptr @replaceable()
  %callee = load ptr, ptr @chosen
  %any1 = call i32 %callee() memory(none)
  %any2 = call i32 %callee() memory(none)
  ret void
}
