; What LLVM 14 has that later versions dropped.
%node = type { %node*, { %node }*, void (%node)*, i32 addrspace(1)* }

@head = global %node zeroinitializer
@bytes = global i8* bitcast (%node* @head to i8*)
@flag = global i1 icmp eq (i64 udiv (i64 ptrtoint (%node* @head to i64), i64 3), i64 0)
@table = global [2 x i8*] zeroinitializer
@second = global i8** getelementptr inbounds ([2 x i8*], [2 x i8*]* @table, i32 0, inrange i32 1)

declare void @llvm.dbg.value(metadata, metadata, metadata)
declare i32 @length(i8* nocapture readonly) argmemonly readonly
declare i32 (i32)* @pick(x86_mmx) #0

define %node* @next(%node* nocapture %n, x86_mmx %m) {
  call void @llvm.dbg.value(metadata %node* %n, metadata !0, metadata !DIExpression()), !dbg !DILocation(scope: !1)
  %link = getelementptr %node, %node* %n, i32 0, i32 0
  %next = load %node*, %node** %link
  %f = call i32 (i32)* @pick(x86_mmx %m)
  %v = call i32 bitcast (i32 (i8*)* @length to i32 (%node*)*)(%node* %next)
  ret %node* %next
}

attributes #0 = { inaccessiblememonly writeonly }

!0 = !DILocalVariable(name: "n", scope: !1)
!1 = distinct !DISubprogram(name: "next")
