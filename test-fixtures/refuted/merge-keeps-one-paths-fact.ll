; What holds on one way into a merge has a cause, and may rule out poison. The other way need share neither.

define i1 @case_falls_into_the_default(i4 noundef %x, i1 noundef %c) {
entry:
  switch i4 %x, label %other [ i4 0, label %out  i4 1, label %out  i4 5, label %five ]
other:
  br i1 %c, label %shared, label %after
five:
  br label %shared
shared:
  br label %after
after:
  %r = icmp eq i4 %x, 5
  ret i1 %r
out:
  ret i1 false
}

define i1 @tested_on_one_way(i8 noundef %y, i1 noundef %c, i1 noundef %d, i1 noundef %e) {
entry:
  %x = add nuw i8 %y, 200
  br i1 %c, label %tested, label %untested
tested:
  %t = icmp uge i8 %x, 250
  br i1 %t, label %large, label %out
large:
  br i1 %d, label %n, label %m
untested:
  %u = icmp uge i8 %y, 50
  br i1 %u, label %m, label %out
m:
  br label %n
n:
  br i1 %e, label %p, label %j
p:
  %w = icmp uge i8 %y, 58
  br i1 %w, label %j, label %out
j:
  %ph = phi i8 [ 1, %p ], [ 0, %n ]
  %v = icmp uge i8 %y, 52
  br i1 %v, label %k, label %out
k:
  %r = icmp eq i8 %ph, 1
  ret i1 %r
out:
  ret i1 false
}
