; An address that leaves its object on the way is poison, wherever it ends. `inrange` shuts off part of an object.
; NEVER: @ignore %p dereferenceable
; NEVER: @main %winding dereferenceable
; NEVER: @there_and_back ret dereferenceable
; NEVER: @confined ret dereferenceable
; HOLDS: @main %inside dereferenceable
; HOLDS: @ignore_too %p dereferenceable
; HOLDS: @forwards ret dereferenceable
@g = global [16 x i8] zeroinitializer

define internal i32 @ignore(ptr %p) { ret i32 42 }
define internal i32 @ignore_too(ptr %p) { ret i32 42 }

define i32 @main() {
  %winding = getelementptr inbounds [16 x i8], ptr @g, i64 2, i64 -32
  %inside = getelementptr inbounds [16 x i8], ptr @g, i64 0, i64 4
  %first = call i32 @ignore(ptr %winding)
  %second = call i32 @ignore_too(ptr %inside)
  ret i32 %first
}

define ptr @there_and_back() {
  ret ptr getelementptr inbounds (i8, ptr getelementptr inbounds (i8, ptr @g, i64 100), i64 -96)
}

define ptr @confined() {
  ret ptr getelementptr inbounds inrange(-4, 0) (i8, ptr @g, i64 4)
}

define ptr @forwards() {
  ret ptr getelementptr inbounds (i8, ptr getelementptr inbounds (i8, ptr @g, i64 2), i64 2)
}
