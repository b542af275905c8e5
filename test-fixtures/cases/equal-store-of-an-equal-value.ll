; A store of a value that merely equals what was there undoes a store in between.
; With %p = @other, %seen is what @want holds.
; DIFFERENT: @restore %seen %five

@want = global i32 7
@other = global i32 7

define i32 @restore(ptr %p) {
entry:
  %five = add i32 2, 3
  %old = load i32, ptr %p
  %wanted = load i32, ptr @want
  %same = icmp eq i32 %old, %wanted
  br i1 %same, label %yes, label %no
yes:
  store i32 %five, ptr @other
  %again = load i32, ptr @want
  store i32 %again, ptr %p
  %seen = load i32, ptr @other
  ret i32 %seen
no:
  ret i32 0
}
