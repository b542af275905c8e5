; LangRef leaves such a load undefined unless its own type was stored.
; DIFFERENT: @f %v false
define i1 @f(ptr %p) {
  store i8 0, ptr %p
  %v = load i1, ptr %p
  ret i1 %v
}
