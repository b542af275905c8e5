; ModuleID = 'signatures.cpp'
source_filename = "signatures.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Big = type { [5 x i64] }

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define dso_local void @_ZNK2ns1S4makeE3Two5Empty3Odd3Big5OwnerRKi(ptr dead_on_unwind noalias writable writeonly sret(%struct.Big) align 8 captures(none) initializes((0, 40)) %0, ptr noundef nonnull readnone align 1 captures(none) dereferenceable(1) %1, ptr readnone captures(none) %2, i64 %3, i64 %4, i32 %5, ptr noundef readonly byval(%struct.Big) align 8 captures(none) %6, ptr dead_on_return noundef readnone captures(none) %7, ptr noundef nonnull readnone align 4 captures(none) dereferenceable(4) %8) local_unnamed_addr #0 align 2 !dbg !31 {
    #dbg_value(ptr %2, !65, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !71)
    #dbg_value(i64 %3, !65, !DIExpression(DW_OP_LLVM_fragment, 64, 64), !71)
    #dbg_value(i64 %4, !67, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !71)
    #dbg_value(i32 %5, !67, !DIExpression(DW_OP_LLVM_fragment, 64, 32), !71)
    #dbg_value(ptr %1, !63, !DIExpression(), !71)
    #dbg_declare(ptr %6, !68, !DIExpression(), !72)
    #dbg_value(ptr %7, !69, !DIExpression(DW_OP_deref), !71)
    #dbg_value(ptr %8, !70, !DIExpression(), !71)
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(40) %0, ptr noundef nonnull align 8 dereferenceable(40) %6, i64 40, i1 false), !dbg !73, !tbaa.struct !74
  ret void, !dbg !76
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local void @_ZN2ns7scalarsEb5ColorPKcPKPcPA4_iPFvizEz(i1 noundef zeroext %0, i8 noundef zeroext %1, ptr noundef readnone captures(none) %2, ptr noundef readnone captures(none) %3, ptr noundef readnone captures(none) %4, ptr noundef readnone captures(none) %5, ...) local_unnamed_addr #2 !dbg !77 {
    #dbg_value(i1 %0, !94, !DIExpression(DW_OP_LLVM_convert, 1, DW_ATE_unsigned, DW_OP_LLVM_convert, 8, DW_ATE_unsigned, DW_OP_stack_value), !100)
    #dbg_value(i8 %1, !95, !DIExpression(), !100)
    #dbg_value(ptr %2, !96, !DIExpression(), !100)
    #dbg_value(ptr %3, !97, !DIExpression(), !100)
    #dbg_value(ptr %4, !98, !DIExpression(), !100)
    #dbg_value(ptr %5, !99, !DIExpression(), !100)
  ret void, !dbg !101
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local noundef i32 @_ZN2ns4userEPiS0_(ptr noundef readnone captures(none) %0, ptr noundef readnone captures(none) %1) local_unnamed_addr #2 !dbg !102 {
    #dbg_value(ptr %1, !108, !DIExpression(), !111)
    #dbg_value(ptr %1, !107, !DIExpression(), !111)
  ret i32 7, !dbg !112
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!19, !20, !21, !22, !23, !24, !25}
!llvm.ident = !{!26}
!llvm.errno.tbaa = !{!27}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !2, retainedTypes: !8, splitDebugInlining: false, nameTableKind: None)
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
!13 = !DISubprogram(name: "Owner", linkageName: "_ZN5OwnerC4ERKS_", scope: !9, file: !1, line: 5, type: !14, scopeLine: 5, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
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
!25 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!26 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!27 = !{!28, !28, i64 0}
!28 = !{!"int", !29, i64 0}
!29 = !{!"omnipotent char", !30, i64 0}
!30 = !{!"Simple C++ TBAA"}
!31 = distinct !DISubprogram(name: "make", linkageName: "_ZNK2ns1S4makeE3Two5Empty3Odd3Big5OwnerRKi", scope: !32, file: !1, line: 13, type: !36, scopeLine: 13, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, declaration: !35, retainedNodes: !62, keyInstructions: true)
!32 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "S", scope: !33, file: !1, line: 12, size: 8, flags: DIFlagTypePassByValue, elements: !34, identifier: "_ZTSN2ns1SE")
!33 = !DINamespace(name: "ns", scope: null)
!34 = !{!35}
!35 = !DISubprogram(name: "make", linkageName: "_ZNK2ns1S4makeE3Two5Empty3Odd3Big5OwnerRKi", scope: !32, file: !1, line: 12, type: !36, scopeLine: 12, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!36 = !DISubroutineType(types: !37)
!37 = !{!38, !45, !47, !53, !55, !38, !9, !60}
!38 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Big", file: !1, line: 1, size: 320, flags: DIFlagTypePassByValue, elements: !39, identifier: "_ZTS3Big")
!39 = !{!40}
!40 = !DIDerivedType(tag: DW_TAG_member, name: "words", scope: !38, file: !1, line: 1, baseType: !41, size: 320)
!41 = !DICompositeType(tag: DW_TAG_array_type, baseType: !42, size: 320, elements: !43)
!42 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!43 = !{!44}
!44 = !DISubrange(count: 5)
!45 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !46, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!46 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !32)
!47 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Two", file: !1, line: 2, size: 128, flags: DIFlagTypePassByValue, elements: !48, identifier: "_ZTS3Two")
!48 = !{!49, !52}
!49 = !DIDerivedType(tag: DW_TAG_member, name: "data", scope: !47, file: !1, line: 2, baseType: !50, size: 64)
!50 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !51, size: 64)
!51 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!52 = !DIDerivedType(tag: DW_TAG_member, name: "size", scope: !47, file: !1, line: 2, baseType: !42, size: 64, offset: 64)
!53 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Empty", file: !1, line: 4, size: 8, flags: DIFlagTypePassByValue, elements: !54, identifier: "_ZTS5Empty")
!54 = !{}
!55 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Odd", file: !1, line: 3, size: 96, flags: DIFlagTypePassByValue, elements: !56, identifier: "_ZTS3Odd")
!56 = !{!57, !58, !59}
!57 = !DIDerivedType(tag: DW_TAG_member, name: "a", scope: !55, file: !1, line: 3, baseType: !12, size: 32)
!58 = !DIDerivedType(tag: DW_TAG_member, name: "b", scope: !55, file: !1, line: 3, baseType: !12, size: 32, offset: 32)
!59 = !DIDerivedType(tag: DW_TAG_member, name: "c", scope: !55, file: !1, line: 3, baseType: !12, size: 32, offset: 64)
!60 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !61, size: 64)
!61 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !12)
!62 = !{!63, !65, !66, !67, !68, !69, !70}
!63 = !DILocalVariable(name: "this", arg: 1, scope: !31, type: !64, flags: DIFlagArtificial | DIFlagObjectPointer)
!64 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !46, size: 64)
!65 = !DILocalVariable(name: "two", arg: 2, scope: !31, file: !1, line: 13, type: !47)
!66 = !DILocalVariable(arg: 3, scope: !31, file: !1, line: 13, type: !53)
!67 = !DILocalVariable(name: "odd", arg: 4, scope: !31, file: !1, line: 13, type: !55)
!68 = !DILocalVariable(name: "big", arg: 5, scope: !31, file: !1, line: 13, type: !38)
!69 = !DILocalVariable(name: "owner", arg: 6, scope: !31, file: !1, line: 13, type: !9)
!70 = !DILocalVariable(name: "r", arg: 7, scope: !31, file: !1, line: 13, type: !60)
!71 = !DILocation(line: 0, scope: !31)
!72 = !DILocation(line: 13, column: 42, scope: !31)
!73 = !DILocation(line: 13, column: 89, scope: !31, atomGroup: 1, atomRank: 1)
!74 = !{i64 0, i64 40, !75}
!75 = !{!29, !29, i64 0}
!76 = !DILocation(line: 13, column: 82, scope: !31, atomGroup: 1, atomRank: 1)
!77 = distinct !DISubprogram(name: "scalars", linkageName: "_ZN2ns7scalarsEb5ColorPKcPKPcPA4_iPFvizEz", scope: !33, file: !1, line: 15, type: !78, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !93, keyInstructions: true)
!78 = !DISubroutineType(types: !79)
!79 = !{null, !80, !3, !81, !84, !86, !90, null}
!80 = !DIBasicType(name: "bool", size: 8, encoding: DW_ATE_boolean)
!81 = !DIDerivedType(tag: DW_TAG_typedef, name: "Name", file: !1, line: 7, baseType: !82)
!82 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !83, size: 64)
!83 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !51)
!84 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !85, size: 64)
!85 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !50)
!86 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !87, size: 64)
!87 = !DICompositeType(tag: DW_TAG_array_type, baseType: !12, size: 128, elements: !88)
!88 = !{!89}
!89 = !DISubrange(count: 4)
!90 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !91, size: 64)
!91 = !DISubroutineType(types: !92)
!92 = !{null, !12, null}
!93 = !{!94, !95, !96, !97, !98, !99}
!94 = !DILocalVariable(name: "flag", arg: 1, scope: !77, file: !1, line: 15, type: !80)
!95 = !DILocalVariable(name: "color", arg: 2, scope: !77, file: !1, line: 15, type: !3)
!96 = !DILocalVariable(name: "name", arg: 3, scope: !77, file: !1, line: 15, type: !81)
!97 = !DILocalVariable(name: "argv", arg: 4, scope: !77, file: !1, line: 15, type: !84)
!98 = !DILocalVariable(name: "rows", arg: 5, scope: !77, file: !1, line: 15, type: !86)
!99 = !DILocalVariable(name: "log", arg: 6, scope: !77, file: !1, line: 15, type: !90)
!100 = !DILocation(line: 0, scope: !77)
!101 = !DILocation(line: 15, column: 113, scope: !77, atomGroup: 1, atomRank: 1)
!102 = distinct !DISubprogram(name: "user", linkageName: "_ZN2ns4userEPiS0_", scope: !33, file: !1, line: 18, type: !103, scopeLine: 18, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !106, keyInstructions: true)
!103 = !DISubroutineType(types: !104)
!104 = !{!12, !105, !105}
!105 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !12, size: 64)
!106 = !{!107, !108, !109}
!107 = !DILocalVariable(name: "a", arg: 1, scope: !102, file: !1, line: 18, type: !105)
!108 = !DILocalVariable(name: "b", arg: 2, scope: !102, file: !1, line: 18, type: !105)
!109 = !DILocalVariable(name: "lambda", scope: !102, file: !1, line: 20, type: !110)
!110 = distinct !DICompositeType(tag: DW_TAG_class_type, scope: !102, file: !1, line: 20, size: 8, flags: DIFlagTypePassByValue | DIFlagNonTrivial, elements: !54)
!111 = !DILocation(line: 0, scope: !102)
!112 = !DILocation(line: 21, column: 3, scope: !102, atomGroup: 3, atomRank: 1)
