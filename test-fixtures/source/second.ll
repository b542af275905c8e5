; ModuleID = 'second.c'
source_filename = "second.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.voice = type { ptr, i32 }

@last = dso_local global ptr null, align 8, !dbg !0

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @remember(ptr noundef %0) #0 !dbg !22 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !26, !DIExpression(), !27)
  %3 = load ptr, ptr %2, align 8, !dbg !28
  store ptr %3, ptr @last, align 8, !dbg !29
  ret void, !dbg !30
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @loud(ptr noundef %0) #0 !dbg !31 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !34, !DIExpression(), !35)
  %3 = load ptr, ptr %2, align 8, !dbg !36
  call void @touch(ptr noundef %3), !dbg !37
  %4 = call i32 @scaled(i32 noundef 100), !dbg !38
  ret i32 %4, !dbg !39
}

; Function Attrs: noinline nounwind optnone uwtable
define internal void @touch(ptr noundef %0) #0 !dbg !40 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !41, !DIExpression(), !42)
  %3 = load ptr, ptr %2, align 8, !dbg !43
  %4 = getelementptr inbounds nuw %struct.voice, ptr %3, i32 0, i32 1, !dbg !44
  store i32 0, ptr %4, align 8, !dbg !45
  ret void, !dbg !46
}

; Function Attrs: noinline nounwind optnone uwtable
define internal i32 @scaled(i32 noundef %0) #0 !dbg !47 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
    #dbg_declare(ptr %2, !50, !DIExpression(), !51)
  %3 = load i32, ptr %2, align 4, !dbg !52
  %4 = mul nsw i32 %3, 2, !dbg !53
  ret i32 %4, !dbg !54
}

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!14, !15, !16, !17, !18, !19, !20}
!llvm.ident = !{!21}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "last", scope: !2, file: !3, line: 4, type: !5, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "second.c", directory: "/src", checksumkind: CSK_MD5, checksum: "c8843a02baecfb5eb0d2b02e35c3e3d5")
!4 = !{!0}
!5 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64)
!6 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "voice", file: !7, line: 1, size: 128, elements: !8)
!7 = !DIFile(filename: "./library/../shared.h", directory: "/src", checksumkind: CSK_MD5, checksum: "7d7935390824115521cc07948eeaae14")
!8 = !{!9, !12}
!9 = !DIDerivedType(tag: DW_TAG_member, name: "samples", scope: !6, file: !7, line: 1, baseType: !10, size: 64)
!10 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !11, size: 64)
!11 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!12 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !6, file: !7, line: 1, baseType: !13, size: 32, offset: 64)
!13 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!14 = !{i32 7, !"Dwarf Version", i32 5}
!15 = !{i32 2, !"Debug Info Version", i32 3}
!16 = !{i32 1, !"wchar_size", i32 4}
!17 = !{i32 8, !"PIC Level", i32 2}
!18 = !{i32 7, !"PIE Level", i32 2}
!19 = !{i32 7, !"uwtable", i32 2}
!20 = !{i32 7, !"frame-pointer", i32 2}
!21 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!22 = distinct !DISubprogram(name: "remember", scope: !3, file: !3, line: 6, type: !23, scopeLine: 6, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !25)
!23 = !DISubroutineType(types: !24)
!24 = !{null, !5}
!25 = !{}
!26 = !DILocalVariable(name: "voice", arg: 1, scope: !22, file: !3, line: 6, type: !5)
!27 = !DILocation(line: 6, column: 29, scope: !22)
!28 = !DILocation(line: 6, column: 45, scope: !22)
!29 = !DILocation(line: 6, column: 43, scope: !22)
!30 = !DILocation(line: 6, column: 52, scope: !22)
!31 = distinct !DISubprogram(name: "loud", scope: !3, file: !3, line: 8, type: !32, scopeLine: 8, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !25)
!32 = !DISubroutineType(types: !33)
!33 = !{!13, !5}
!34 = !DILocalVariable(name: "voice", arg: 1, scope: !31, file: !3, line: 8, type: !5)
!35 = !DILocation(line: 8, column: 24, scope: !31)
!36 = !DILocation(line: 8, column: 39, scope: !31)
!37 = !DILocation(line: 8, column: 33, scope: !31)
!38 = !DILocation(line: 8, column: 54, scope: !31)
!39 = !DILocation(line: 8, column: 47, scope: !31)
!40 = distinct !DISubprogram(name: "touch", scope: !7, file: !7, line: 5, type: !23, scopeLine: 5, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !2, retainedNodes: !25)
!41 = !DILocalVariable(name: "voice", arg: 1, scope: !40, file: !7, line: 5, type: !5)
!42 = !DILocation(line: 5, column: 40, scope: !40)
!43 = !DILocation(line: 7, column: 3, scope: !40)
!44 = !DILocation(line: 7, column: 10, scope: !40)
!45 = !DILocation(line: 7, column: 17, scope: !40)
!46 = !DILocation(line: 9, column: 1, scope: !40)
!47 = distinct !DISubprogram(name: "scaled", scope: !7, file: !7, line: 3, type: !48, scopeLine: 3, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !2, retainedNodes: !25)
!48 = !DISubroutineType(types: !49)
!49 = !{!13, !13}
!50 = !DILocalVariable(name: "level", arg: 1, scope: !47, file: !7, line: 3, type: !13)
!51 = !DILocation(line: 3, column: 30, scope: !47)
!52 = !DILocation(line: 3, column: 46, scope: !47)
!53 = !DILocation(line: 3, column: 52, scope: !47)
!54 = !DILocation(line: 3, column: 39, scope: !47)
