; A value that may be undef can be another number at each use (rule 21), so it does
; not cancel; and %tainted, which may be anything, must not lead the defined %clean.
; DIFFERENT: @selected %gap 0
; DIFFERENT: @selected %same true
; DIFFERENT: @selected %a %b
; DIFFERENT: @selected %tainted %clean
; DIFFERENT: @merged %gap 0
; DIFFERENT: @unset_slot %gap 0

define i8 @selected(i1 noundef %c, i8 noundef %x, i8 noundef %y) {
  %u = select i1 %c, i8 %x, i8 undef
  %gap = sub i8 %u, %u
  %same = icmp eq i8 %u, %u
  %a = add i8 %u, 1
  %b = add i8 %u, 1
  %once = xor i8 %y, %u
  %twice = xor i8 %once, %u
  %tainted = mul i8 %twice, 3
  %clean = mul i8 %y, 3
  ret i8 %clean
}

define i8 @merged(i1 noundef %c, i8 noundef %x) {
entry:
  br i1 %c, label %set, label %join
set:
  br label %join
join:
  %u = phi i8 [ %x, %set ], [ undef, %entry ]
  %gap = sub i8 %u, %u
  ret i8 %gap
}

define i8 @unset_slot(i1 noundef %c) {
entry:
  %slot = alloca i8
  br i1 %c, label %set, label %join
set:
  store i8 1, ptr %slot
  br label %join
join:
  %u = load i8, ptr %slot
  %gap = xor i8 %u, %u
  ret i8 %gap
}
