; Null has no bytes for `@f`, but it has for its callees.
; DIFFERENT: @f %a %b
define i8 @peek(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  ret i8 %v
}
define void @bump(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  %w = add i8 %v, 1
  store i8 %w, ptr %p
  ret void
}
define i8 @f() {
  %a = call i8 @peek(ptr null)
  call void @bump(ptr null)
  %b = call i8 @peek(ptr null)
  ret i8 %b
}
