; ModuleID = 'reads.c'
source_filename = "reads.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@mode = internal global i8 -56, align 1, !dbg !0

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @shadowed(i32 noundef %0, i8 noundef signext %1) #0 !dbg !14 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i8, align 1
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  %8 = alloca i32, align 4
  store i32 %0, ptr %4, align 4
    #dbg_declare(ptr %4, !21, !DIExpression(), !22)
  store i8 %1, ptr %5, align 1
    #dbg_declare(ptr %5, !23, !DIExpression(), !24)
  %9 = load i8, ptr %5, align 1, !dbg !25
  %10 = sext i8 %9 to i32, !dbg !25
  %11 = icmp slt i32 %10, -8, !dbg !27
  br i1 %11, label %15, label %12, !dbg !28

12:                                               ; preds = %2
  %13 = load i32, ptr %4, align 4, !dbg !29
  %14 = icmp ule i32 %13, -294967296, !dbg !30
  br i1 %14, label %15, label %16, !dbg !28

15:                                               ; preds = %12, %2
  store i32 0, ptr %3, align 4, !dbg !31
  br label %31, !dbg !31

16:                                               ; preds = %12
    #dbg_declare(ptr %6, !32, !DIExpression(), !33)
  %17 = load i32, ptr %4, align 4, !dbg !34
  store i32 %17, ptr %6, align 4, !dbg !33
    #dbg_declare(ptr %7, !35, !DIExpression(), !37)
  %18 = load i32, ptr %4, align 4, !dbg !38
  %19 = and i32 %18, 3, !dbg !39
  store i32 %19, ptr %7, align 4, !dbg !37
  %20 = load i32, ptr %4, align 4, !dbg !40
  %21 = and i32 %20, 4, !dbg !42
  %22 = icmp ne i32 %21, 0, !dbg !42
  br i1 %22, label %23, label %25, !dbg !42

23:                                               ; preds = %16
  %24 = load i32, ptr %7, align 4, !dbg !43
  store i32 %24, ptr %3, align 4, !dbg !44
  br label %31, !dbg !44

25:                                               ; preds = %16
    #dbg_declare(ptr %8, !45, !DIExpression(), !46)
  %26 = load i8, ptr %5, align 1, !dbg !47
  %27 = sext i8 %26 to i32, !dbg !47
  store i32 %27, ptr %8, align 4, !dbg !46
  %28 = load i32, ptr %6, align 4, !dbg !48
  %29 = load i32, ptr %8, align 4, !dbg !49
  %30 = add i32 %28, %29, !dbg !50
  store i32 %30, ptr %3, align 4, !dbg !51
  br label %31, !dbg !51

31:                                               ; preds = %25, %23, %15
  %32 = load i32, ptr %3, align 4, !dbg !52
  ret i32 %32, !dbg !52
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @in_macro(i32 noundef %0) #0 !dbg !53 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
    #dbg_declare(ptr %2, !56, !DIExpression(), !57)
  %3 = load i32, ptr %2, align 4, !dbg !58
  %4 = icmp ult i32 %3, 10, !dbg !59
  br i1 %4, label %5, label %7, !dbg !59

5:                                                ; preds = %1
  %6 = load i32, ptr %2, align 4, !dbg !58
  br label %8, !dbg !59

7:                                                ; preds = %1
  br label %8, !dbg !59

8:                                                ; preds = %7, %5
  %9 = phi i32 [ %6, %5 ], [ 0, %7 ], !dbg !59
  ret i32 %9, !dbg !60
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @inlined(i32 noundef %0) #0 !dbg !61 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  store i32 %0, ptr %5, align 4
    #dbg_declare(ptr %5, !64, !DIExpression(), !65)
  %6 = load i32, ptr %5, align 4, !dbg !66
  %7 = icmp eq i32 %6, 0, !dbg !68
  br i1 %7, label %8, label %10, !dbg !68

8:                                                ; preds = %1
  store i32 7, ptr %2, align 4
    #dbg_declare(ptr %2, !69, !DIExpression(), !71)
  %9 = load i32, ptr %2, align 4, !dbg !73
  store i32 %9, ptr %4, align 4, !dbg !74
  br label %14, !dbg !74

10:                                               ; preds = %1
  %11 = load i32, ptr %5, align 4, !dbg !75
  %12 = and i32 %11, 3, !dbg !76
  store i32 %12, ptr %3, align 4
    #dbg_declare(ptr %3, !69, !DIExpression(), !77)
  %13 = load i32, ptr %3, align 4, !dbg !79
  store i32 %13, ptr %4, align 4, !dbg !80
  br label %14, !dbg !80

14:                                               ; preds = %10, %8
  %15 = load i32, ptr %4, align 4, !dbg !81
  ret i32 %15, !dbg !81
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @global(i32 noundef %0) #0 !dbg !82 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  store i32 %0, ptr %3, align 4
    #dbg_declare(ptr %3, !83, !DIExpression(), !84)
  %4 = load i32, ptr %3, align 4, !dbg !85
  %5 = icmp ne i32 %4, 0, !dbg !85
  br i1 %5, label %6, label %7, !dbg !85

6:                                                ; preds = %1
  store i32 0, ptr %2, align 4, !dbg !87
  br label %10, !dbg !87

7:                                                ; preds = %1
  %8 = load i8, ptr @mode, align 1, !dbg !88
  %9 = zext i8 %8 to i32, !dbg !88
  store i32 %9, ptr %2, align 4, !dbg !89
  br label %10, !dbg !89

10:                                               ; preds = %7, %6
  %11 = load i32, ptr %2, align 4, !dbg !90
  ret i32 %11, !dbg !90
}

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!6, !7, !8, !9, !10, !11, !12}
!llvm.ident = !{!13}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "mode", scope: !2, file: !3, line: 2, type: !5, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "reads.c", directory: "/src", checksumkind: CSK_MD5, checksum: "5e497e0150084c158a2ccf531f93ec73")
!4 = !{!0}
!5 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!6 = !{i32 7, !"Dwarf Version", i32 5}
!7 = !{i32 2, !"Debug Info Version", i32 3}
!8 = !{i32 1, !"wchar_size", i32 4}
!9 = !{i32 8, !"PIC Level", i32 2}
!10 = !{i32 7, !"PIE Level", i32 2}
!11 = !{i32 7, !"uwtable", i32 2}
!12 = !{i32 7, !"frame-pointer", i32 2}
!13 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!14 = distinct !DISubprogram(name: "shadowed", scope: !3, file: !3, line: 8, type: !15, scopeLine: 8, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !20)
!15 = !DISubroutineType(types: !16)
!16 = !{!17, !18, !19}
!17 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!18 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!19 = !DIBasicType(name: "signed char", size: 8, encoding: DW_ATE_signed_char)
!20 = !{}
!21 = !DILocalVariable(name: "count", arg: 1, scope: !14, file: !3, line: 8, type: !18)
!22 = !DILocation(line: 8, column: 23, scope: !14)
!23 = !DILocalVariable(name: "trim", arg: 2, scope: !14, file: !3, line: 8, type: !19)
!24 = !DILocation(line: 8, column: 42, scope: !14)
!25 = !DILocation(line: 9, column: 7, scope: !26)
!26 = distinct !DILexicalBlock(scope: !14, file: !3, line: 9, column: 7)
!27 = !DILocation(line: 9, column: 12, scope: !26)
!28 = !DILocation(line: 9, column: 17, scope: !26)
!29 = !DILocation(line: 9, column: 20, scope: !26)
!30 = !DILocation(line: 9, column: 26, scope: !26)
!31 = !DILocation(line: 9, column: 42, scope: !26)
!32 = !DILocalVariable(name: "width", scope: !14, file: !3, line: 10, type: !18)
!33 = !DILocation(line: 10, column: 12, scope: !14)
!34 = !DILocation(line: 10, column: 20, scope: !14)
!35 = !DILocalVariable(name: "width", scope: !36, file: !3, line: 12, type: !18)
!36 = distinct !DILexicalBlock(scope: !14, file: !3, line: 11, column: 3)
!37 = !DILocation(line: 12, column: 14, scope: !36)
!38 = !DILocation(line: 12, column: 22, scope: !36)
!39 = !DILocation(line: 12, column: 28, scope: !36)
!40 = !DILocation(line: 13, column: 9, scope: !41)
!41 = distinct !DILexicalBlock(scope: !36, file: !3, line: 13, column: 9)
!42 = !DILocation(line: 13, column: 15, scope: !41)
!43 = !DILocation(line: 13, column: 27, scope: !41)
!44 = !DILocation(line: 13, column: 20, scope: !41)
!45 = !DILocalVariable(name: "later", scope: !14, file: !3, line: 15, type: !17)
!46 = !DILocation(line: 15, column: 7, scope: !14)
!47 = !DILocation(line: 15, column: 15, scope: !14)
!48 = !DILocation(line: 16, column: 10, scope: !14)
!49 = !DILocation(line: 16, column: 18, scope: !14)
!50 = !DILocation(line: 16, column: 16, scope: !14)
!51 = !DILocation(line: 16, column: 3, scope: !14)
!52 = !DILocation(line: 17, column: 1, scope: !14)
!53 = distinct !DISubprogram(name: "in_macro", scope: !3, file: !3, line: 19, type: !54, scopeLine: 19, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !20)
!54 = !DISubroutineType(types: !55)
!55 = !{!17, !18}
!56 = !DILocalVariable(name: "n", arg: 1, scope: !53, file: !3, line: 19, type: !18)
!57 = !DILocation(line: 19, column: 23, scope: !53)
!58 = !DILocation(line: 19, column: 41, scope: !53)
!59 = !DILocation(line: 19, column: 35, scope: !53)
!60 = !DILocation(line: 19, column: 28, scope: !53)
!61 = distinct !DISubprogram(name: "inlined", scope: !3, file: !3, line: 21, type: !62, scopeLine: 21, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !20)
!62 = !DISubroutineType(types: !63)
!63 = !{!17, !17}
!64 = !DILocalVariable(name: "a", arg: 1, scope: !61, file: !3, line: 21, type: !17)
!65 = !DILocation(line: 21, column: 17, scope: !61)
!66 = !DILocation(line: 22, column: 7, scope: !67)
!67 = distinct !DILexicalBlock(scope: !61, file: !3, line: 22, column: 7)
!68 = !DILocation(line: 22, column: 9, scope: !67)
!69 = !DILocalVariable(name: "bits", arg: 1, scope: !70, file: !3, line: 4, type: !17)
!70 = distinct !DISubprogram(name: "low", scope: !3, file: !3, line: 4, type: !62, scopeLine: 4, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !2, retainedNodes: !20)
!71 = !DILocation(line: 4, column: 58, scope: !70, inlinedAt: !72)
!72 = distinct !DILocation(line: 22, column: 22, scope: !67)
!73 = !DILocation(line: 5, column: 10, scope: !70, inlinedAt: !72)
!74 = !DILocation(line: 22, column: 15, scope: !67)
!75 = !DILocation(line: 23, column: 14, scope: !61)
!76 = !DILocation(line: 23, column: 16, scope: !61)
!77 = !DILocation(line: 4, column: 58, scope: !70, inlinedAt: !78)
!78 = distinct !DILocation(line: 23, column: 10, scope: !61)
!79 = !DILocation(line: 5, column: 10, scope: !70, inlinedAt: !78)
!80 = !DILocation(line: 23, column: 3, scope: !61)
!81 = !DILocation(line: 24, column: 1, scope: !61)
!82 = distinct !DISubprogram(name: "global", scope: !3, file: !3, line: 26, type: !62, scopeLine: 26, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !20)
!83 = !DILocalVariable(name: "on", arg: 1, scope: !82, file: !3, line: 26, type: !17)
!84 = !DILocation(line: 26, column: 16, scope: !82)
!85 = !DILocation(line: 27, column: 7, scope: !86)
!86 = distinct !DILexicalBlock(scope: !82, file: !3, line: 27, column: 7)
!87 = !DILocation(line: 27, column: 11, scope: !86)
!88 = !DILocation(line: 28, column: 10, scope: !82)
!89 = !DILocation(line: 28, column: 3, scope: !82)
!90 = !DILocation(line: 29, column: 1, scope: !82)
