; ModuleID = 'signatures.cpp'
source_filename = "signatures.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Big = type { [5 x i64] }
%struct.Two = type { ptr, i64 }
%struct.Empty = type { i8 }
%struct.Odd = type { i32, i32, i32 }
%class.anon = type { i8 }

$_ZN2ns5twiceIiEET_S1_ = comdat any

$_ZN2ns5twiceIjEET_S1_ = comdat any

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define dso_local void @_ZNK2ns1S4makeE3Two5Empty3Odd3Big5OwnerRKi(ptr dead_on_unwind noalias writable sret(%struct.Big) align 8 %0, ptr noundef nonnull align 1 dereferenceable(1) %1, ptr %2, i64 %3, i64 %4, i32 %5, ptr noundef byval(%struct.Big) align 8 %6, ptr dead_on_return noundef %7, ptr noundef nonnull align 4 dereferenceable(4) %8) #0 align 2 !dbg !27 {
  %10 = alloca %struct.Two, align 8
  %11 = alloca %struct.Empty, align 1
  %12 = alloca %struct.Odd, align 4
  %13 = alloca { i64, i32 }, align 4
  %14 = alloca ptr, align 8
  %15 = alloca ptr, align 8
  %16 = alloca ptr, align 8
  %17 = getelementptr inbounds nuw { ptr, i64 }, ptr %10, i32 0, i32 0
  store ptr %2, ptr %17, align 8
  %18 = getelementptr inbounds nuw { ptr, i64 }, ptr %10, i32 0, i32 1
  store i64 %3, ptr %18, align 8
  %19 = getelementptr inbounds nuw { i64, i32 }, ptr %13, i32 0, i32 0
  store i64 %4, ptr %19, align 4
  %20 = getelementptr inbounds nuw { i64, i32 }, ptr %13, i32 0, i32 1
  store i32 %5, ptr %20, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %12, ptr align 4 %13, i64 12, i1 false)
  store ptr %1, ptr %14, align 8
    #dbg_declare(ptr %14, !58, !DIExpression(), !60)
    #dbg_declare(ptr %10, !61, !DIExpression(), !62)
    #dbg_declare(ptr %11, !63, !DIExpression(), !64)
    #dbg_declare(ptr %12, !65, !DIExpression(), !66)
    #dbg_declare(ptr %6, !67, !DIExpression(), !68)
  store ptr %7, ptr %15, align 8
    #dbg_declare(ptr %15, !69, !DIExpression(DW_OP_deref), !70)
  store ptr %8, ptr %16, align 8
    #dbg_declare(ptr %16, !71, !DIExpression(), !72)
  %21 = load ptr, ptr %14, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %0, ptr align 8 %6, i64 40, i1 false), !dbg !73
  ret void, !dbg !74
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define dso_local void @_ZN2ns7scalarsEb5ColorPKcPKPcPA4_iPFvizEz(i1 noundef zeroext %0, i8 noundef zeroext %1, ptr noundef %2, ptr noundef %3, ptr noundef %4, ptr noundef %5, ...) #0 !dbg !75 {
  %7 = alloca i8, align 1
  %8 = alloca i8, align 1
  %9 = alloca ptr, align 8
  %10 = alloca ptr, align 8
  %11 = alloca ptr, align 8
  %12 = alloca ptr, align 8
  %13 = zext i1 %0 to i8
  store i8 %13, ptr %7, align 1
    #dbg_declare(ptr %7, !91, !DIExpression(), !92)
  store i8 %1, ptr %8, align 1
    #dbg_declare(ptr %8, !93, !DIExpression(), !94)
  store ptr %2, ptr %9, align 8
    #dbg_declare(ptr %9, !95, !DIExpression(), !96)
  store ptr %3, ptr %10, align 8
    #dbg_declare(ptr %10, !97, !DIExpression(), !98)
  store ptr %4, ptr %11, align 8
    #dbg_declare(ptr %11, !99, !DIExpression(), !100)
  store ptr %5, ptr %12, align 8
    #dbg_declare(ptr %12, !101, !DIExpression(), !102)
  ret void, !dbg !103
}

; Function Attrs: mustprogress noinline optnone uwtable
define dso_local noundef i32 @_ZN2ns4userEPiS0_(ptr noundef %0, ptr noundef %1) #2 !dbg !104 {
  %3 = alloca ptr, align 8
  %4 = alloca ptr, align 8
  %5 = alloca %class.anon, align 1
  store ptr %0, ptr %3, align 8
    #dbg_declare(ptr %3, !108, !DIExpression(), !109)
  store ptr %1, ptr %4, align 8
    #dbg_declare(ptr %4, !110, !DIExpression(), !111)
  %6 = load ptr, ptr %4, align 8, !dbg !112
  store ptr %6, ptr %3, align 8, !dbg !113
    #dbg_declare(ptr %5, !114, !DIExpression(), !116)
  %7 = call noundef i32 @_ZN2ns5twiceIiEET_S1_(i32 noundef 1), !dbg !117
  %8 = call noundef i32 @_ZN2ns5twiceIjEET_S1_(i32 noundef 2), !dbg !118
  %9 = add i32 %7, %8, !dbg !119
  %10 = call noundef i32 @"_ZZN2ns4userEPiS0_ENK3$_0clEi"(ptr noundef nonnull align 1 dereferenceable(1) %5, i32 noundef 3), !dbg !120
  %11 = call noundef i32 @_ZN2ns12_GLOBAL__N_16hiddenEi(i32 noundef %10), !dbg !121
  %12 = add i32 %9, %11, !dbg !122
  ret i32 %12, !dbg !123
}

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define linkonce_odr dso_local noundef i32 @_ZN2ns5twiceIiEET_S1_(i32 noundef %0) #0 comdat !dbg !124 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
    #dbg_declare(ptr %2, !129, !DIExpression(), !130)
  %3 = load i32, ptr %2, align 4, !dbg !131
  %4 = load i32, ptr %2, align 4, !dbg !132
  %5 = add nsw i32 %3, %4, !dbg !133
  ret i32 %5, !dbg !134
}

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define linkonce_odr dso_local noundef i32 @_ZN2ns5twiceIjEET_S1_(i32 noundef %0) #0 comdat !dbg !135 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
    #dbg_declare(ptr %2, !141, !DIExpression(), !142)
  %3 = load i32, ptr %2, align 4, !dbg !143
  %4 = load i32, ptr %2, align 4, !dbg !144
  %5 = add i32 %3, %4, !dbg !145
  ret i32 %5, !dbg !146
}

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define internal noundef i32 @_ZN2ns12_GLOBAL__N_16hiddenEi(i32 noundef %0) #0 !dbg !147 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
    #dbg_declare(ptr %2, !149, !DIExpression(), !150)
  ret i32 1, !dbg !151
}

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define internal noundef i32 @"_ZZN2ns4userEPiS0_ENK3$_0clEi"(ptr noundef nonnull align 1 dereferenceable(1) %0, i32 noundef %1) #0 align 2 !dbg !152 {
  %3 = alloca ptr, align 8
  %4 = alloca i32, align 4
  store ptr %0, ptr %3, align 8
    #dbg_declare(ptr %3, !158, !DIExpression(), !160)
  store i32 %1, ptr %4, align 4
    #dbg_declare(ptr %4, !161, !DIExpression(), !162)
  %5 = load ptr, ptr %3, align 8
  %6 = load i32, ptr %4, align 4, !dbg !163
  ret i32 %6, !dbg !164
}

attributes #0 = { mustprogress noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress noinline optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!19, !20, !21, !22, !23, !24, !25}
!llvm.ident = !{!26}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, enums: !2, retainedTypes: !8, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "signatures.cpp", directory: "/src", checksumkind: CSK_MD5, checksum: "b505204edce9565d4842b941c6b356bd")
!2 = !{!3}
!3 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Color", file: !1, line: 6, baseType: !4, size: 8, flags: DIFlagEnumClass, elements: !5, identifier: "_ZTS5Color")
!4 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!5 = !{!6, !7}
!6 = !DIEnumerator(name: "red", value: 0, isUnsigned: true)
!7 = !DIEnumerator(name: "green", value: 1, isUnsigned: true)
!8 = !{!9}
!9 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Owner", file: !1, line: 5, size: 32, flags: DIFlagTypePassByReference | DIFlagNonTrivial, elements: !10, identifier: "_ZTS5Owner")
!10 = !{!11, !13}
!11 = !DIDerivedType(tag: DW_TAG_member, name: "handle", scope: !9, file: !1, line: 5, baseType: !12, size: 32)
!12 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!13 = !DISubprogram(name: "Owner", linkageName: "_ZN5OwnerC4ERKS_", scope: !9, file: !1, line: 5, type: !14, scopeLine: 5, flags: DIFlagPrototyped, spFlags: 0)
!14 = !DISubroutineType(types: !15)
!15 = !{null, !16, !17}
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !9, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!17 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !18, size: 64)
!18 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !9)
!19 = !{i32 7, !"Dwarf Version", i32 5}
!20 = !{i32 2, !"Debug Info Version", i32 3}
!21 = !{i32 1, !"wchar_size", i32 4}
!22 = !{i32 8, !"PIC Level", i32 2}
!23 = !{i32 7, !"PIE Level", i32 2}
!24 = !{i32 7, !"uwtable", i32 2}
!25 = !{i32 7, !"frame-pointer", i32 2}
!26 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!27 = distinct !DISubprogram(name: "make", linkageName: "_ZNK2ns1S4makeE3Two5Empty3Odd3Big5OwnerRKi", scope: !28, file: !1, line: 13, type: !32, scopeLine: 13, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, declaration: !31, retainedNodes: !50)
!28 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "S", scope: !29, file: !1, line: 12, size: 8, flags: DIFlagTypePassByValue, elements: !30, identifier: "_ZTSN2ns1SE")
!29 = !DINamespace(name: "ns", scope: null)
!30 = !{!31}
!31 = !DISubprogram(name: "make", linkageName: "_ZNK2ns1S4makeE3Two5Empty3Odd3Big5OwnerRKi", scope: !28, file: !1, line: 12, type: !32, scopeLine: 12, flags: DIFlagPrototyped, spFlags: 0)
!32 = !DISubroutineType(types: !33)
!33 = !{!34, !41, !43, !49, !51, !34, !9, !56}
!34 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Big", file: !1, line: 1, size: 320, flags: DIFlagTypePassByValue, elements: !35, identifier: "_ZTS3Big")
!35 = !{!36}
!36 = !DIDerivedType(tag: DW_TAG_member, name: "words", scope: !34, file: !1, line: 1, baseType: !37, size: 320)
!37 = !DICompositeType(tag: DW_TAG_array_type, baseType: !38, size: 320, elements: !39)
!38 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!39 = !{!40}
!40 = !DISubrange(count: 5)
!41 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !42, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!42 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !28)
!43 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Two", file: !1, line: 2, size: 128, flags: DIFlagTypePassByValue, elements: !44, identifier: "_ZTS3Two")
!44 = !{!45, !48}
!45 = !DIDerivedType(tag: DW_TAG_member, name: "data", scope: !43, file: !1, line: 2, baseType: !46, size: 64)
!46 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !47, size: 64)
!47 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!48 = !DIDerivedType(tag: DW_TAG_member, name: "size", scope: !43, file: !1, line: 2, baseType: !38, size: 64, offset: 64)
!49 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Empty", file: !1, line: 4, size: 8, flags: DIFlagTypePassByValue, elements: !50, identifier: "_ZTS5Empty")
!50 = !{}
!51 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Odd", file: !1, line: 3, size: 96, flags: DIFlagTypePassByValue, elements: !52, identifier: "_ZTS3Odd")
!52 = !{!53, !54, !55}
!53 = !DIDerivedType(tag: DW_TAG_member, name: "a", scope: !51, file: !1, line: 3, baseType: !12, size: 32)
!54 = !DIDerivedType(tag: DW_TAG_member, name: "b", scope: !51, file: !1, line: 3, baseType: !12, size: 32, offset: 32)
!55 = !DIDerivedType(tag: DW_TAG_member, name: "c", scope: !51, file: !1, line: 3, baseType: !12, size: 32, offset: 64)
!56 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !57, size: 64)
!57 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !12)
!58 = !DILocalVariable(name: "this", arg: 1, scope: !27, type: !59, flags: DIFlagArtificial | DIFlagObjectPointer)
!59 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !42, size: 64)
!60 = !DILocation(line: 0, scope: !27)
!61 = !DILocalVariable(name: "two", arg: 2, scope: !27, file: !1, line: 13, type: !43)
!62 = !DILocation(line: 13, column: 17, scope: !27)
!63 = !DILocalVariable(arg: 3, scope: !27, file: !1, line: 13, type: !49)
!64 = !DILocation(line: 13, column: 27, scope: !27)
!65 = !DILocalVariable(name: "odd", arg: 4, scope: !27, file: !1, line: 13, type: !51)
!66 = !DILocation(line: 13, column: 33, scope: !27)
!67 = !DILocalVariable(name: "big", arg: 5, scope: !27, file: !1, line: 13, type: !34)
!68 = !DILocation(line: 13, column: 42, scope: !27)
!69 = !DILocalVariable(name: "owner", arg: 6, scope: !27, file: !1, line: 13, type: !9)
!70 = !DILocation(line: 13, column: 53, scope: !27)
!71 = !DILocalVariable(name: "r", arg: 7, scope: !27, file: !1, line: 13, type: !56)
!72 = !DILocation(line: 13, column: 71, scope: !27)
!73 = !DILocation(line: 13, column: 89, scope: !27)
!74 = !DILocation(line: 13, column: 82, scope: !27)
!75 = distinct !DISubprogram(name: "scalars", linkageName: "_ZN2ns7scalarsEb5ColorPKcPKPcPA4_iPFvizEz", scope: !29, file: !1, line: 15, type: !76, scopeLine: 15, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !50)
!76 = !DISubroutineType(types: !77)
!77 = !{null, !78, !3, !79, !82, !84, !88, null}
!78 = !DIBasicType(name: "bool", size: 8, encoding: DW_ATE_boolean)
!79 = !DIDerivedType(tag: DW_TAG_typedef, name: "Name", file: !1, line: 7, baseType: !80)
!80 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !81, size: 64)
!81 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !47)
!82 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !83, size: 64)
!83 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !46)
!84 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !85, size: 64)
!85 = !DICompositeType(tag: DW_TAG_array_type, baseType: !12, size: 128, elements: !86)
!86 = !{!87}
!87 = !DISubrange(count: 4)
!88 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !89, size: 64)
!89 = !DISubroutineType(types: !90)
!90 = !{null, !12, null}
!91 = !DILocalVariable(name: "flag", arg: 1, scope: !75, file: !1, line: 15, type: !78)
!92 = !DILocation(line: 15, column: 19, scope: !75)
!93 = !DILocalVariable(name: "color", arg: 2, scope: !75, file: !1, line: 15, type: !3)
!94 = !DILocation(line: 15, column: 31, scope: !75)
!95 = !DILocalVariable(name: "name", arg: 3, scope: !75, file: !1, line: 15, type: !79)
!96 = !DILocation(line: 15, column: 43, scope: !75)
!97 = !DILocalVariable(name: "argv", arg: 4, scope: !75, file: !1, line: 15, type: !82)
!98 = !DILocation(line: 15, column: 62, scope: !75)
!99 = !DILocalVariable(name: "rows", arg: 5, scope: !75, file: !1, line: 15, type: !84)
!100 = !DILocation(line: 15, column: 74, scope: !75)
!101 = !DILocalVariable(name: "log", arg: 6, scope: !75, file: !1, line: 15, type: !88)
!102 = !DILocation(line: 15, column: 91, scope: !75)
!103 = !DILocation(line: 15, column: 113, scope: !75)
!104 = distinct !DISubprogram(name: "user", linkageName: "_ZN2ns4userEPiS0_", scope: !29, file: !1, line: 18, type: !105, scopeLine: 18, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !50)
!105 = !DISubroutineType(types: !106)
!106 = !{!12, !107, !107}
!107 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !12, size: 64)
!108 = !DILocalVariable(name: "a", arg: 1, scope: !104, file: !1, line: 18, type: !107)
!109 = !DILocation(line: 18, column: 15, scope: !104)
!110 = !DILocalVariable(name: "b", arg: 2, scope: !104, file: !1, line: 18, type: !107)
!111 = !DILocation(line: 18, column: 23, scope: !104)
!112 = !DILocation(line: 19, column: 7, scope: !104)
!113 = !DILocation(line: 19, column: 5, scope: !104)
!114 = !DILocalVariable(name: "lambda", scope: !104, file: !1, line: 20, type: !115)
!115 = distinct !DICompositeType(tag: DW_TAG_class_type, scope: !104, file: !1, line: 20, size: 8, flags: DIFlagTypePassByValue | DIFlagNonTrivial, elements: !50)
!116 = !DILocation(line: 20, column: 8, scope: !104)
!117 = !DILocation(line: 21, column: 10, scope: !104)
!118 = !DILocation(line: 21, column: 21, scope: !104)
!119 = !DILocation(line: 21, column: 19, scope: !104)
!120 = !DILocation(line: 21, column: 40, scope: !104)
!121 = !DILocation(line: 21, column: 33, scope: !104)
!122 = !DILocation(line: 21, column: 31, scope: !104)
!123 = !DILocation(line: 21, column: 3, scope: !104)
!124 = distinct !DISubprogram(name: "twice<int>", linkageName: "_ZN2ns5twiceIiEET_S1_", scope: !29, file: !1, line: 17, type: !125, scopeLine: 17, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, templateParams: !127, retainedNodes: !50)
!125 = !DISubroutineType(types: !126)
!126 = !{!12, !12}
!127 = !{!128}
!128 = !DITemplateTypeParameter(name: "T", type: !12)
!129 = !DILocalVariable(name: "x", arg: 1, scope: !124, file: !1, line: 17, type: !12)
!130 = !DILocation(line: 17, column: 30, scope: !124)
!131 = !DILocation(line: 17, column: 42, scope: !124)
!132 = !DILocation(line: 17, column: 46, scope: !124)
!133 = !DILocation(line: 17, column: 44, scope: !124)
!134 = !DILocation(line: 17, column: 35, scope: !124)
!135 = distinct !DISubprogram(name: "twice<unsigned int>", linkageName: "_ZN2ns5twiceIjEET_S1_", scope: !29, file: !1, line: 17, type: !136, scopeLine: 17, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, templateParams: !139, retainedNodes: !50)
!136 = !DISubroutineType(types: !137)
!137 = !{!138, !138}
!138 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!139 = !{!140}
!140 = !DITemplateTypeParameter(name: "T", type: !138)
!141 = !DILocalVariable(name: "x", arg: 1, scope: !135, file: !1, line: 17, type: !138)
!142 = !DILocation(line: 17, column: 30, scope: !135)
!143 = !DILocation(line: 17, column: 42, scope: !135)
!144 = !DILocation(line: 17, column: 46, scope: !135)
!145 = !DILocation(line: 17, column: 44, scope: !135)
!146 = !DILocation(line: 17, column: 35, scope: !135)
!147 = distinct !DISubprogram(name: "hidden", linkageName: "_ZN2ns12_GLOBAL__N_16hiddenEi", scope: !148, file: !1, line: 10, type: !125, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0, retainedNodes: !50)
!148 = !DINamespace(scope: !29)
!149 = !DILocalVariable(arg: 1, scope: !147, file: !1, line: 10, type: !12)
!150 = !DILocation(line: 10, column: 27, scope: !147)
!151 = !DILocation(line: 10, column: 31, scope: !147)
!152 = distinct !DISubprogram(name: "operator()", linkageName: "_ZZN2ns4userEPiS0_ENK3$_0clEi", scope: !115, file: !1, line: 20, type: !153, scopeLine: 20, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0, declaration: !157, retainedNodes: !50)
!153 = !DISubroutineType(types: !154)
!154 = !{!12, !155, !12}
!155 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !156, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!156 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !115)
!157 = !DISubprogram(name: "operator()", scope: !115, file: !1, line: 20, type: !153, scopeLine: 20, flags: DIFlagPublic | DIFlagPrototyped, spFlags: DISPFlagLocalToUnit)
!158 = !DILocalVariable(name: "this", arg: 1, scope: !152, type: !159, flags: DIFlagArtificial | DIFlagObjectPointer)
!159 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !156, size: 64)
!160 = !DILocation(line: 0, scope: !152)
!161 = !DILocalVariable(name: "q", arg: 2, scope: !152, file: !1, line: 20, type: !12)
!162 = !DILocation(line: 20, column: 24, scope: !152)
!163 = !DILocation(line: 20, column: 36, scope: !152)
!164 = !DILocation(line: 20, column: 29, scope: !152)
