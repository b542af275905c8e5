; A small callee is solved for the arguments of each call, through a wrapper and past code that leads to no result.
; WITHIN: @caller %bounded 0 10
; MAY-BE: @caller %free 200
; MAY-BE: @caller %loaded 200

@limit = global i32 0

declare void @panic(ptr) noreturn

define i32 @min(i32 %a, i32 %b, ptr %message) {
  %is_bad = icmp eq i32 %b, -1
  br i1 %is_bad, label %bad, label %fine
bad:
  %text = load ptr, ptr %message
  call void @panic(ptr %text)
  unreachable
fine:
  %is_less = icmp ult i32 %a, %b
  br i1 %is_less, label %first, label %second
first:
  ret i32 %a
second:
  ret i32 %b
}

define i32 @wrapper(i32 %a, i32 %b) {
  %r = call i32 @min(i32 %a, i32 %b, ptr @limit)
  ret i32 %r
}

define i32 @by_global(i32 %a, i32 %b) {
  %limit = load i32, ptr @limit
  %r = call i32 @wrapper(i32 %a, i32 %limit)
  ret i32 %r
}

define void @caller(i32 %x, i32 %y) {
  %bounded = call i32 @wrapper(i32 %x, i32 10)
  %free = call i32 @wrapper(i32 %x, i32 %y)
  %loaded = call i32 @by_global(i32 %x, i32 10)
  ret void
}
