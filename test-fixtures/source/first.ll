; ModuleID = 'first.c'
source_filename = "first.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.voice = type { ptr, i32 }

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @quiet(ptr noundef %0) #0 !dbg !10 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !23, !DIExpression(), !24)
  %3 = load ptr, ptr %2, align 8, !dbg !25
  call void @touch(ptr noundef %3), !dbg !26
  %4 = call i32 @scaled(i32 noundef 3), !dbg !27
  ret i32 %4, !dbg !28
}

; Function Attrs: noinline nounwind optnone uwtable
define internal void @touch(ptr noundef %0) #0 !dbg !29 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !32, !DIExpression(), !33)
  ret void, !dbg !34
}

; Function Attrs: noinline nounwind optnone uwtable
define internal i32 @scaled(i32 noundef %0) #0 !dbg !35 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
    #dbg_declare(ptr %2, !38, !DIExpression(), !39)
  %3 = load i32, ptr %2, align 4, !dbg !40
  %4 = mul nsw i32 %3, 2, !dbg !41
  ret i32 %4, !dbg !42
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @prepare(ptr noundef %0) #0 !dbg !43 {
  %2 = alloca ptr, align 8
  %3 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !44, !DIExpression(), !45)
    #dbg_declare(ptr %3, !46, !DIExpression(), !47)
  %4 = load ptr, ptr %2, align 8, !dbg !48
  store ptr %4, ptr %3, align 8, !dbg !47
  %5 = load ptr, ptr %3, align 8, !dbg !49
  %6 = getelementptr inbounds nuw %struct.voice, ptr %5, i32 0, i32 1, !dbg !51
  %7 = load i32, ptr %6, align 8, !dbg !51
  %8 = icmp slt i32 %7, 64, !dbg !52
  br i1 %8, label %9, label %11, !dbg !52

9:                                                ; preds = %1
  %10 = load ptr, ptr %3, align 8, !dbg !53
  call void @remember(ptr noundef %10), !dbg !54
  br label %11, !dbg !54

11:                                               ; preds = %9, %1
  ret void, !dbg !55
}

declare void @remember(ptr noundef) #1

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @publish(ptr noundef %0) #0 !dbg !56 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !57, !DIExpression(), !58)
  %3 = load ptr, ptr %2, align 8, !dbg !59
  call void @library_send(ptr noundef %3), !dbg !60
  ret void, !dbg !61
}

; Function Attrs: noinline nounwind optnone uwtable
define internal void @library_send(ptr noundef %0) #0 !dbg !62 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !67, !DIExpression(), !68)
  %3 = load ptr, ptr %2, align 8, !dbg !69
  call void @library_queue(ptr noundef %3), !dbg !70
  ret void, !dbg !71
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @step(i32 noundef %0) #0 !dbg !72 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
    #dbg_declare(ptr %2, !76, !DIExpression(), !77)
    #dbg_declare(ptr %3, !78, !DIExpression(), !79)
  %4 = load i32, ptr %2, align 4, !dbg !80
  %5 = urem i32 %4, 12, !dbg !81
  store i32 %5, ptr %3, align 4, !dbg !79
  %6 = load i32, ptr %3, align 4, !dbg !82
  %7 = icmp ugt i32 %6, 11, !dbg !84
  br i1 %7, label %8, label %9, !dbg !84

8:                                                ; preds = %1
  call void @remember(ptr noundef null), !dbg !85
  br label %9, !dbg !85

9:                                                ; preds = %8, %1
  %10 = load i32, ptr %3, align 4, !dbg !86
  ret i32 %10, !dbg !87
}

; Function Attrs: noinline nounwind optnone uwtable
define internal void @library_queue(ptr noundef %0) #0 !dbg !88 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !89, !DIExpression(), !90)
  %3 = load ptr, ptr %2, align 8, !dbg !91
  call void @transmit(ptr noundef %3), !dbg !92
  ret void, !dbg !93
}

declare void @transmit(ptr noundef) #1

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "first.c", directory: "/src", checksumkind: CSK_MD5, checksum: "aebe73222b847911e23bb40b4895dc31")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{i32 7, !"frame-pointer", i32 2}
!9 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!10 = distinct !DISubprogram(name: "quiet", scope: !1, file: !1, line: 6, type: !11, scopeLine: 6, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !22)
!11 = !DISubroutineType(types: !12)
!12 = !{!13, !14}
!13 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!14 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !15, size: 64)
!15 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "voice", file: !16, line: 1, size: 128, elements: !17)
!16 = !DIFile(filename: "./shared.h", directory: "/src", checksumkind: CSK_MD5, checksum: "7d7935390824115521cc07948eeaae14")
!17 = !{!18, !21}
!18 = !DIDerivedType(tag: DW_TAG_member, name: "samples", scope: !15, file: !16, line: 1, baseType: !19, size: 64)
!19 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !20, size: 64)
!20 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!21 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !15, file: !16, line: 1, baseType: !13, size: 32, offset: 64)
!22 = !{}
!23 = !DILocalVariable(name: "voice", arg: 1, scope: !10, file: !1, line: 6, type: !14)
!24 = !DILocation(line: 6, column: 25, scope: !10)
!25 = !DILocation(line: 6, column: 40, scope: !10)
!26 = !DILocation(line: 6, column: 34, scope: !10)
!27 = !DILocation(line: 6, column: 55, scope: !10)
!28 = !DILocation(line: 6, column: 48, scope: !10)
!29 = distinct !DISubprogram(name: "touch", scope: !16, file: !16, line: 5, type: !30, scopeLine: 5, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0, retainedNodes: !22)
!30 = !DISubroutineType(types: !31)
!31 = !{null, !14}
!32 = !DILocalVariable(name: "voice", arg: 1, scope: !29, file: !16, line: 5, type: !14)
!33 = !DILocation(line: 5, column: 40, scope: !29)
!34 = !DILocation(line: 9, column: 1, scope: !29)
!35 = distinct !DISubprogram(name: "scaled", scope: !16, file: !16, line: 3, type: !36, scopeLine: 3, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0, retainedNodes: !22)
!36 = !DISubroutineType(types: !37)
!37 = !{!13, !13}
!38 = !DILocalVariable(name: "level", arg: 1, scope: !35, file: !16, line: 3, type: !13)
!39 = !DILocation(line: 3, column: 30, scope: !35)
!40 = !DILocation(line: 3, column: 46, scope: !35)
!41 = !DILocation(line: 3, column: 52, scope: !35)
!42 = !DILocation(line: 3, column: 39, scope: !35)
!43 = distinct !DISubprogram(name: "prepare", scope: !1, file: !1, line: 8, type: !30, scopeLine: 8, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !22)
!44 = !DILocalVariable(name: "voice", arg: 1, scope: !43, file: !1, line: 8, type: !14)
!45 = !DILocation(line: 8, column: 28, scope: !43)
!46 = !DILocalVariable(name: "alias", scope: !43, file: !1, line: 9, type: !14)
!47 = !DILocation(line: 9, column: 17, scope: !43)
!48 = !DILocation(line: 9, column: 25, scope: !43)
!49 = !DILocation(line: 10, column: 7, scope: !50)
!50 = distinct !DILexicalBlock(scope: !43, file: !1, line: 10, column: 7)
!51 = !DILocation(line: 10, column: 14, scope: !50)
!52 = !DILocation(line: 10, column: 21, scope: !50)
!53 = !DILocation(line: 10, column: 36, scope: !50)
!54 = !DILocation(line: 10, column: 27, scope: !50)
!55 = !DILocation(line: 11, column: 1, scope: !43)
!56 = distinct !DISubprogram(name: "publish", scope: !1, file: !1, line: 13, type: !30, scopeLine: 13, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !22)
!57 = !DILocalVariable(name: "voice", arg: 1, scope: !56, file: !1, line: 13, type: !14)
!58 = !DILocation(line: 13, column: 28, scope: !56)
!59 = !DILocation(line: 13, column: 50, scope: !56)
!60 = !DILocation(line: 13, column: 37, scope: !56)
!61 = !DILocation(line: 13, column: 58, scope: !56)
!62 = distinct !DISubprogram(name: "library_send", scope: !63, file: !63, line: 3, type: !64, scopeLine: 3, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0, retainedNodes: !22)
!63 = !DIFile(filename: "./library/library.h", directory: "/src", checksumkind: CSK_MD5, checksum: "9d7a3762206c6c6f65b75e08f2d22beb")
!64 = !DISubroutineType(types: !65)
!65 = !{null, !66}
!66 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!67 = !DILocalVariable(name: "data", arg: 1, scope: !62, file: !63, line: 3, type: !66)
!68 = !DILocation(line: 3, column: 32, scope: !62)
!69 = !DILocation(line: 3, column: 54, scope: !62)
!70 = !DILocation(line: 3, column: 40, scope: !62)
!71 = !DILocation(line: 3, column: 61, scope: !62)
!72 = distinct !DISubprogram(name: "step", scope: !1, file: !1, line: 15, type: !73, scopeLine: 15, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !22)
!73 = !DISubroutineType(types: !74)
!74 = !{!13, !75}
!75 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!76 = !DILocalVariable(name: "note", arg: 1, scope: !72, file: !1, line: 15, type: !75)
!77 = !DILocation(line: 15, column: 19, scope: !72)
!78 = !DILocalVariable(name: "degree", scope: !72, file: !1, line: 16, type: !75)
!79 = !DILocation(line: 16, column: 12, scope: !72)
!80 = !DILocation(line: 16, column: 21, scope: !72)
!81 = !DILocation(line: 16, column: 26, scope: !72)
!82 = !DILocation(line: 17, column: 7, scope: !83)
!83 = distinct !DILexicalBlock(scope: !72, file: !1, line: 17, column: 7)
!84 = !DILocation(line: 17, column: 14, scope: !83)
!85 = !DILocation(line: 17, column: 20, scope: !83)
!86 = !DILocation(line: 18, column: 10, scope: !72)
!87 = !DILocation(line: 18, column: 3, scope: !72)
!88 = distinct !DISubprogram(name: "library_queue", scope: !63, file: !63, line: 2, type: !64, scopeLine: 2, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0, retainedNodes: !22)
!89 = !DILocalVariable(name: "data", arg: 1, scope: !88, file: !63, line: 2, type: !66)
!90 = !DILocation(line: 2, column: 33, scope: !88)
!91 = !DILocation(line: 2, column: 50, scope: !88)
!92 = !DILocation(line: 2, column: 41, scope: !88)
!93 = !DILocation(line: 2, column: 57, scope: !88)
