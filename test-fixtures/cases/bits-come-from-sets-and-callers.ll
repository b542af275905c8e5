; A bit test of a set leaves its members, and a flag that no caller passes is never set.
; WITHIN: @member %is_even 0 0
; MAY-BE: @mixed_members %is_even 1
; WITHIN: @never_passed %is_set 0 0
; MAY-BE: @once_passed %is_set 1

declare void @use(i1)

; 0b10101010 has the members 1, 3, 5 and 7.
define void @member(i8 noundef %index) {
  %bit = shl i8 1, %index
  %masked = and i8 %bit, -86
  %is_member = icmp ne i8 %masked, 0
  br i1 %is_member, label %yes, label %no
yes:
  %low = and i8 %index, 1
  %is_even = icmp eq i8 %low, 0
  call void @use(i1 %is_even)
  ret void
no:
  ret void
}

define void @mixed_members(i8 noundef %index) {
  %bit = shl i8 1, %index
  %masked = and i8 %bit, -82
  %is_member = icmp ne i8 %masked, 0
  br i1 %is_member, label %yes, label %no
yes:
  %low = and i8 %index, 1
  %is_even = icmp eq i8 %low, 0
  call void @use(i1 %is_even)
  ret void
no:
  ret void
}

define internal void @never_passed(i32 noundef %flags) {
  %bit = and i32 %flags, 2
  %is_set = icmp ne i32 %bit, 0
  call void @use(i1 %is_set)
  ret void
}

define internal void @once_passed(i32 noundef %flags) {
  %bit = and i32 %flags, 2
  %is_set = icmp ne i32 %bit, 0
  call void @use(i1 %is_set)
  ret void
}

define void @callers() {
  call void @never_passed(i32 1)
  call void @never_passed(i32 12)
  call void @once_passed(i32 1)
  call void @once_passed(i32 6)
  ret void
}
