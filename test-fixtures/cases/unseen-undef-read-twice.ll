; An argument may be `undef`, and then a value that reads it twice cannot stand for one that reads it once.
; DIFFERENT: @doubled %even %sum
; SAME: @doubled %again %sum
; SAME: @doubled_when_defined %even %sum
; DIFFERENT: @cancelled %exact %loose
; DIFFERENT: @through_memory %exact %loose
define void @doubled(i8 %u) {
  %sum = add i8 %u, %u
  %even = shl i8 %u, 1
  %again = add i8 %u, %u
  ret void
}

define void @doubled_when_defined(i8 noundef %u) {
  %sum = add i8 %u, %u
  %even = shl i8 %u, 1
  ret void
}

define void @cancelled(i8 noundef %x, i8 %u) {
  %mixed = xor i8 %x, %u
  %back = xor i8 %mixed, %u
  %loose = add i8 %back, 1
  %exact = add i8 %x, 1
  ret void
}

define void @through_memory(i8 %x, i8 %u, ptr %p) {
  %mixed = xor i8 %x, %u
  %back = xor i8 %mixed, %u
  store i8 %back, ptr %p
  %read = load i8, ptr %p
  %loose = add i8 %read, 1
  %exact = add i8 %x, 1
  ret void
}
