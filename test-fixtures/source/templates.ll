; ModuleID = 'templates.cpp'
source_filename = "templates.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

$_Z5halveIiET_S0_ = comdat any

$_Z5halveIjET_S0_ = comdat any

$_Z4pickILb1EEiv = comdat any

$_Z4pickILb0EEiv = comdat any

; Function Attrs: mustprogress noinline optnone uwtable
define dso_local noundef i32 @_Z4bothij(i32 noundef %0, i32 noundef %1) #0 !dbg !10 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  store i32 %0, ptr %3, align 4
    #dbg_declare(ptr %3, !16, !DIExpression(), !17)
  store i32 %1, ptr %4, align 4
    #dbg_declare(ptr %4, !18, !DIExpression(), !19)
  %5 = load i32, ptr %3, align 4, !dbg !20
  %6 = call noundef i32 @_Z5halveIiET_S0_(i32 noundef %5), !dbg !21
  %7 = load i32, ptr %4, align 4, !dbg !22
  %8 = call noundef i32 @_Z5halveIjET_S0_(i32 noundef %7), !dbg !23
  %9 = add i32 %6, %8, !dbg !24
  ret i32 %9, !dbg !25
}

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define linkonce_odr dso_local noundef i32 @_Z5halveIiET_S0_(i32 noundef %0) #1 comdat !dbg !26 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  store i32 %0, ptr %3, align 4
    #dbg_declare(ptr %3, !31, !DIExpression(), !32)
  %4 = load i32, ptr %3, align 4, !dbg !33
  %5 = icmp slt i32 %4, 10, !dbg !35
  br i1 %5, label %6, label %8, !dbg !35

6:                                                ; preds = %1
  %7 = load i32, ptr %3, align 4, !dbg !36
  store i32 %7, ptr %2, align 4, !dbg !37
  br label %9, !dbg !37

8:                                                ; preds = %1
  store i32 0, ptr %2, align 4, !dbg !38
  br label %9, !dbg !38

9:                                                ; preds = %8, %6
  %10 = load i32, ptr %2, align 4, !dbg !39
  ret i32 %10, !dbg !39
}

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define linkonce_odr dso_local noundef i32 @_Z5halveIjET_S0_(i32 noundef %0) #1 comdat !dbg !40 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  store i32 %0, ptr %3, align 4
    #dbg_declare(ptr %3, !45, !DIExpression(), !46)
  %4 = load i32, ptr %3, align 4, !dbg !47
  %5 = icmp ult i32 %4, 10, !dbg !49
  br i1 %5, label %6, label %8, !dbg !49

6:                                                ; preds = %1
  %7 = load i32, ptr %3, align 4, !dbg !50
  store i32 %7, ptr %2, align 4, !dbg !51
  br label %9, !dbg !51

8:                                                ; preds = %1
  store i32 0, ptr %2, align 4, !dbg !52
  br label %9, !dbg !52

9:                                                ; preds = %8, %6
  %10 = load i32, ptr %2, align 4, !dbg !53
  ret i32 %10, !dbg !53
}

; Function Attrs: mustprogress noinline optnone uwtable
define dso_local noundef i32 @_Z5picksv() #0 !dbg !54 {
  %1 = call noundef i32 @_Z4pickILb1EEiv(), !dbg !57
  %2 = call noundef i32 @_Z4pickILb0EEiv(), !dbg !58
  %3 = add nsw i32 %1, %2, !dbg !59
  ret i32 %3, !dbg !60
}

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define linkonce_odr dso_local noundef i32 @_Z4pickILb1EEiv() #1 comdat !dbg !61 {
  %1 = alloca i32, align 4
    #dbg_declare(ptr %1, !65, !DIExpression(), !67)
  store i32 100, ptr %1, align 4, !dbg !67
  ret i32 101, !dbg !68
}

; Function Attrs: mustprogress noinline optnone uwtable
define linkonce_odr dso_local noundef i32 @_Z4pickILb0EEiv() #0 comdat !dbg !69 {
  %1 = alloca i32, align 4
    #dbg_declare(ptr %1, !72, !DIExpression(), !73)
  %2 = call noundef i32 @_Z6opaquev(), !dbg !74
  %3 = and i32 %2, 3, !dbg !75
  store i32 %3, ptr %1, align 4, !dbg !73
  %4 = load i32, ptr %1, align 4, !dbg !76
  %5 = add nsw i32 %4, 1, !dbg !77
  ret i32 %5, !dbg !78
}

declare noundef i32 @_Z6opaquev() #2

attributes #0 = { mustprogress noinline optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "templates.cpp", directory: "/src", checksumkind: CSK_MD5, checksum: "3c426f1d0f91589b18cc7feda4cb38a1")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{i32 7, !"frame-pointer", i32 2}
!9 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!10 = distinct !DISubprogram(name: "both", linkageName: "_Z4bothij", scope: !1, file: !1, line: 5, type: !11, scopeLine: 5, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !15)
!11 = !DISubroutineType(types: !12)
!12 = !{!13, !13, !14}
!13 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!14 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!15 = !{}
!16 = !DILocalVariable(name: "a", arg: 1, scope: !10, file: !1, line: 5, type: !13)
!17 = !DILocation(line: 5, column: 14, scope: !10)
!18 = !DILocalVariable(name: "b", arg: 2, scope: !10, file: !1, line: 5, type: !14)
!19 = !DILocation(line: 5, column: 26, scope: !10)
!20 = !DILocation(line: 5, column: 44, scope: !10)
!21 = !DILocation(line: 5, column: 38, scope: !10)
!22 = !DILocation(line: 5, column: 55, scope: !10)
!23 = !DILocation(line: 5, column: 49, scope: !10)
!24 = !DILocation(line: 5, column: 47, scope: !10)
!25 = !DILocation(line: 5, column: 31, scope: !10)
!26 = distinct !DISubprogram(name: "halve<int>", linkageName: "_Z5halveIiET_S0_", scope: !1, file: !1, line: 1, type: !27, scopeLine: 1, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, templateParams: !29, retainedNodes: !15)
!27 = !DISubroutineType(types: !28)
!28 = !{!13, !13}
!29 = !{!30}
!30 = !DITemplateTypeParameter(name: "T", type: !13)
!31 = !DILocalVariable(name: "x", arg: 1, scope: !26, file: !1, line: 1, type: !13)
!32 = !DILocation(line: 1, column: 30, scope: !26)
!33 = !DILocation(line: 2, column: 7, scope: !34)
!34 = distinct !DILexicalBlock(scope: !26, file: !1, line: 2, column: 7)
!35 = !DILocation(line: 2, column: 9, scope: !34)
!36 = !DILocation(line: 2, column: 22, scope: !34)
!37 = !DILocation(line: 2, column: 15, scope: !34)
!38 = !DILocation(line: 3, column: 3, scope: !26)
!39 = !DILocation(line: 4, column: 1, scope: !26)
!40 = distinct !DISubprogram(name: "halve<unsigned int>", linkageName: "_Z5halveIjET_S0_", scope: !1, file: !1, line: 1, type: !41, scopeLine: 1, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, templateParams: !43, retainedNodes: !15)
!41 = !DISubroutineType(types: !42)
!42 = !{!14, !14}
!43 = !{!44}
!44 = !DITemplateTypeParameter(name: "T", type: !14)
!45 = !DILocalVariable(name: "x", arg: 1, scope: !40, file: !1, line: 1, type: !14)
!46 = !DILocation(line: 1, column: 30, scope: !40)
!47 = !DILocation(line: 2, column: 7, scope: !48)
!48 = distinct !DILexicalBlock(scope: !40, file: !1, line: 2, column: 7)
!49 = !DILocation(line: 2, column: 9, scope: !48)
!50 = !DILocation(line: 2, column: 22, scope: !48)
!51 = !DILocation(line: 2, column: 15, scope: !48)
!52 = !DILocation(line: 3, column: 3, scope: !40)
!53 = !DILocation(line: 4, column: 1, scope: !40)
!54 = distinct !DISubprogram(name: "picks", linkageName: "_Z5picksv", scope: !1, file: !1, line: 12, type: !55, scopeLine: 12, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0)
!55 = !DISubroutineType(types: !56)
!56 = !{!13}
!57 = !DILocation(line: 12, column: 22, scope: !54)
!58 = !DILocation(line: 12, column: 37, scope: !54)
!59 = !DILocation(line: 12, column: 35, scope: !54)
!60 = !DILocation(line: 12, column: 15, scope: !54)
!61 = distinct !DISubprogram(name: "pick<true>", linkageName: "_Z4pickILb1EEiv", scope: !1, file: !1, line: 8, type: !55, scopeLine: 8, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, templateParams: !62, retainedNodes: !15)
!62 = !{!63}
!63 = !DITemplateValueParameter(name: "Fixed", type: !64, value: i1 true)
!64 = !DIBasicType(name: "bool", size: 8, encoding: DW_ATE_boolean)
!65 = !DILocalVariable(name: "k", scope: !61, file: !1, line: 9, type: !66)
!66 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !13)
!67 = !DILocation(line: 9, column: 13, scope: !61)
!68 = !DILocation(line: 10, column: 3, scope: !61)
!69 = distinct !DISubprogram(name: "pick<false>", linkageName: "_Z4pickILb0EEiv", scope: !1, file: !1, line: 8, type: !55, scopeLine: 8, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, templateParams: !70, retainedNodes: !15)
!70 = !{!71}
!71 = !DITemplateValueParameter(name: "Fixed", type: !64, value: i1 false)
!72 = !DILocalVariable(name: "k", scope: !69, file: !1, line: 9, type: !66)
!73 = !DILocation(line: 9, column: 13, scope: !69)
!74 = !DILocation(line: 9, column: 31, scope: !69)
!75 = !DILocation(line: 9, column: 40, scope: !69)
!76 = !DILocation(line: 10, column: 10, scope: !69)
!77 = !DILocation(line: 10, column: 12, scope: !69)
!78 = !DILocation(line: 10, column: 3, scope: !69)
