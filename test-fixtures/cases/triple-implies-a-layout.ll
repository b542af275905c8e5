; LLVM fills in the target's layout, under which the second field is at byte 8 and not at LangRef's default of 4.
; SAME: @f %field %eight
; DIFFERENT: @f %field %four
target triple = "x86_64-pc-linux-gnu"

define void @f(ptr %p) {
  %field = getelementptr { i32, i64 }, ptr %p, i64 0, i32 1
  %four = getelementptr i8, ptr %p, i64 4
  %eight = getelementptr i8, ptr %p, i64 8
  ret void
}
