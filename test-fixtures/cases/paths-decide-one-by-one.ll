; A test of one merged value can rule out an edge, and with it what another value was on that edge.
; WITHIN: @together %is_null 0 0
; MAY-BE: @apart %is_null 1
; MAY-BE: @earlier_round %is_zero 0
; WITHIN: @holes %is_seven 0 0
; MAY-BE: @holes %is_five 1
; MAY-BE: @shared_target %is_seven 1

declare void @use(i1)

define void @together(i1 %fails, ptr nonnull %found) {
entry:
  br i1 %fails, label %failed, label %join
failed:
  br label %join
join:
  %code = phi i32 [ 0, %entry ], [ 7, %failed ]
  %item = phi ptr [ %found, %entry ], [ null, %failed ]
  %is_fine = icmp eq i32 %code, 0
  br i1 %is_fine, label %fine, label %done
fine:
  %is_null = icmp eq ptr %item, null
  call void @use(i1 %is_null)
  ret void
done:
  ret void
}

define void @apart(i1 %fails, i32 %reason, ptr nonnull %found) {
entry:
  br i1 %fails, label %failed, label %join
failed:
  br label %join
join:
  %code = phi i32 [ 0, %entry ], [ %reason, %failed ]
  %item = phi ptr [ %found, %entry ], [ null, %failed ]
  %is_fine = icmp eq i32 %code, 0
  br i1 %is_fine, label %fine, label %done
fine:
  %is_null = icmp eq ptr %item, null
  call void @use(i1 %is_null)
  ret void
done:
  ret void
}

declare i32 @next()

define void @earlier_round() {
entry:
  br label %loop
loop:
  %last = phi i32 [ 0, %entry ], [ %now, %again ]
  %now = call i32 @next()
  %is_zero = icmp eq i32 %now, 0
  call void @use(i1 %is_zero)
  br i1 %is_zero, label %again, label %done
again:
  br label %loop
done:
  ret void
}

define void @holes(i32 %kind) {
entry:
  switch i32 %kind, label %rest [ i32 3, label %done
                                  i32 7, label %done
                                  i32 11, label %done ]
rest:
  %is_seven = icmp eq i32 %kind, 7
  %is_five = icmp eq i32 %kind, 5
  call void @use(i1 %is_seven)
  call void @use(i1 %is_five)
  ret void
done:
  ret void
}

define void @shared_target(i32 %kind) {
entry:
  switch i32 %kind, label %rest [ i32 3, label %done
                                  i32 7, label %rest
                                  i32 11, label %done ]
rest:
  %is_seven = icmp eq i32 %kind, 7
  call void @use(i1 %is_seven)
  ret void
done:
  ret void
}
