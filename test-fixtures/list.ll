; A linked list, as `clang -O1 -Xclang -disable-llvm-passes` and `sroa` might leave it.

%struct.node = type { i32, ptr }

@spare = internal global ptr null

declare void @free(ptr)
declare void @log_node(ptr)

define i32 @value(ptr %node) {
  %v = load i32, ptr %node
  ret i32 %v
}

define i32 @sum(ptr %node) {
entry:
  %is_end = icmp eq ptr %node, null
  br i1 %is_end, label %end, label %more
more:
  %first = call i32 @value(ptr %node)
  %link = getelementptr inbounds %struct.node, ptr %node, i32 0, i32 1
  %next = load ptr, ptr %link
  %rest = call i32 @sum(ptr %next)
  %total = add i32 %first, %rest
  ret i32 %total
end:
  ret i32 0
}

define i32 @bucket(ptr %node) {
  %v = call i32 @value(ptr %node)
  %low = and i32 %v, 15
  %again = call i32 @value(ptr %node)
  %same = and i32 %again, 15
  %index = add i32 %low, %same
  ret i32 %index
}

define void @recycle(ptr %node) {
  %old = load ptr, ptr @spare
  call void @free(ptr %old)
  store ptr %node, ptr @spare
  ret void
}

define void @trace(ptr %node) {
  call void @log_node(ptr %node)
  ret void
}

define i32 @checked_sum(ptr %head) {
  call void @trace(ptr %head)
  %total = call i32 @sum(ptr %head)
  ret i32 %total
}
