@last = global ptr null

define i32 @get(ptr %p) {
  %value = load i32, ptr %p
  ret i32 %value
}

define i32 @twice(ptr %p) {
  %value = call i32 @get(ptr %p)
  %sum = add i32 %value, %value
  ret i32 %sum
}

define void @reset(ptr %p) {
  %old = load i32, ptr %p
  %zero = sub i32 %old, %old
  store i32 %zero, ptr %p
  ret void
}

define void @obsolete() {
  ret void
}
