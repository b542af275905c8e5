@last = global ptr null

define i32 @get(ptr %p) {
  store ptr %p, ptr @last
  %value = load i32, ptr %p
  ret i32 %value
}

define i32 @twice(ptr %p) {
  %value = call i32 @get(ptr %p)
  %sum = add i32 %value, %value
  ret i32 %sum
}

define void @reset(ptr %p) {
  store i32 0, ptr %p
  ret void
}
