define i32 @digit(i8 %char) {
entry:
  %offset = add i8 %char, -48
  %is_digit = icmp ult i8 %offset, 10
  br i1 %is_digit, label %yes, label %no
yes:
  %value = zext i8 %offset to i32
  %too_large = icmp sgt i32 %value, 9
  br i1 %too_large, label %overflow, label %done
overflow:
  ret i32 %value
done:
  ret i32 %value
no:
  ret i32 -1
}
