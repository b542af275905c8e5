; ModuleID = 'kernels.10e27077f27b0680-cgu.0'
source_filename = "kernels.10e27077f27b0680-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_52455b11b06a8b3e81d0d5ffa7d27448 = private unnamed_addr constant [11 x i8] c"kernels.rs\00", align 1
@alloc_96e9b9a6175dde256dfe940f513917b2 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_52455b11b06a8b3e81d0d5ffa7d27448, [16 x i8] c"\0A\00\00\00\00\00\00\00\10\00\00\00\05\00\00\00" }>, align 8

; <kernels::Pair as kernels::Run>::run
; Function Attrs: nonlazybind uwtable
define i32 @"_ZN46_$LT$kernels..Pair$u20$as$u20$kernels..Run$GT$3run17h2c2a2a0d071ee550E"(ptr align 4 %0) unnamed_addr #0 !dbg !7 {
start:
  %get = alloca [8 x i8], align 8
  %self = alloca [8 x i8], align 8
  store ptr %0, ptr %self, align 8
    #dbg_declare(ptr %self, !22, !DIExpression(), !30)
    #dbg_declare(ptr %get, !23, !DIExpression(), !31)
  store ptr %self, ptr %get, align 8, !dbg !32
; call <kernels::Pair as kernels::Run>::run::{{closure}}
  %_0 = call i32 @"_ZN46_$LT$kernels..Pair$u20$as$u20$kernels..Run$GT$3run28_$u7b$$u7b$closure$u7d$$u7d$17ha90e7b23c61a0ff7E"(ptr align 8 %get) #4, !dbg !33
  ret i32 %_0, !dbg !34
}

; <kernels::Pair as kernels::Run>::run::{{closure}}
; Function Attrs: inlinehint nonlazybind uwtable
define internal i32 @"_ZN46_$LT$kernels..Pair$u20$as$u20$kernels..Run$GT$3run28_$u7b$$u7b$closure$u7d$$u7d$17ha90e7b23c61a0ff7E"(ptr align 8 %_1) unnamed_addr #1 !dbg !35 {
start:
  %_1.dbg.spill = alloca [8 x i8], align 8
  store ptr %_1, ptr %_1.dbg.spill, align 8
    #dbg_declare(ptr %_1.dbg.spill, !40, !DIExpression(DW_OP_deref, DW_OP_deref), !41)
  %_2 = load ptr, ptr %_1, align 8, !dbg !42
  %_3 = load ptr, ptr %_2, align 8, !dbg !42
  %_0 = load i32, ptr %_3, align 4, !dbg !42
  ret i32 %_0, !dbg !43
}

; kernels::before_the_check
; Function Attrs: nonlazybind uwtable
define i32 @_ZN7kernels16before_the_check17hc237ef3ca00517feE(i32 %x) unnamed_addr #0 !dbg !44 {
start:
  %x.dbg.spill = alloca [4 x i8], align 4
  %_0 = alloca [4 x i8], align 4
  store i32 %x, ptr %x.dbg.spill, align 4
    #dbg_declare(ptr %x.dbg.spill, !48, !DIExpression(), !49)
  %_2 = icmp ugt i32 %x, 3, !dbg !50
  br i1 %_2, label %bb1, label %bb2, !dbg !50

bb2:                                              ; preds = %start
  %0 = xor i32 %x, 1, !dbg !51
  store i32 %0, ptr %_0, align 4, !dbg !51
  br label %bb3, !dbg !52

bb1:                                              ; preds = %start
  store i32 0, ptr %_0, align 4, !dbg !53
  br label %bb3, !dbg !52

bb3:                                              ; preds = %bb1, %bb2
  %1 = load i32, ptr %_0, align 4, !dbg !52
  ret i32 %1, !dbg !52
}

; kernels::Pair::make
; Function Attrs: nonlazybind uwtable
define void @_ZN7kernels4Pair4make17h79854eba3f7f074fE(ptr sret([40 x i8]) align 8 %_0, ptr align 4 %self, ptr align 1 %bytes.0, i64 %bytes.1, ptr align 8 %big, i32 %pair.0, i32 %pair.1, ptr align 1 %maybe, ptr %raw) unnamed_addr #0 !dbg !54 {
start:
  %raw.dbg.spill = alloca [8 x i8], align 8
  %maybe.dbg.spill = alloca [8 x i8], align 8
  %pair.dbg.spill = alloca [8 x i8], align 4
  %_3.dbg.spill = alloca [0 x i8], align 1
  %bytes.dbg.spill = alloca [16 x i8], align 8
  %self.dbg.spill = alloca [8 x i8], align 8
  store ptr %self, ptr %self.dbg.spill, align 8
    #dbg_declare(ptr %self.dbg.spill, !93, !DIExpression(), !100)
  store ptr %bytes.0, ptr %bytes.dbg.spill, align 8
  %0 = getelementptr inbounds i8, ptr %bytes.dbg.spill, i64 8
  store i64 %bytes.1, ptr %0, align 8
    #dbg_declare(ptr %bytes.dbg.spill, !94, !DIExpression(), !101)
    #dbg_declare(ptr %_3.dbg.spill, !99, !DIExpression(), !102)
    #dbg_declare(ptr %big, !95, !DIExpression(), !103)
  store i32 %pair.0, ptr %pair.dbg.spill, align 4
  %1 = getelementptr inbounds i8, ptr %pair.dbg.spill, i64 4
  store i32 %pair.1, ptr %1, align 4
    #dbg_declare(ptr %pair.dbg.spill, !96, !DIExpression(), !104)
  store ptr %maybe, ptr %maybe.dbg.spill, align 8
    #dbg_declare(ptr %maybe.dbg.spill, !97, !DIExpression(), !105)
  store ptr %raw, ptr %raw.dbg.spill, align 8
    #dbg_declare(ptr %raw.dbg.spill, !98, !DIExpression(), !106)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %_0, ptr align 8 %big, i64 40, i1 false), !dbg !107
  ret void, !dbg !108
}

; kernels::last
; Function Attrs: nonlazybind uwtable
define i32 @_ZN7kernels4last17ha38d36641c45089cE(i32 %x) unnamed_addr #0 !dbg !109 {
start:
  %k.dbg.spill = alloca [4 x i8], align 4
  %x.dbg.spill = alloca [4 x i8], align 4
  store i32 %x, ptr %x.dbg.spill, align 4
    #dbg_declare(ptr %x.dbg.spill, !111, !DIExpression(), !116)
  %k = and i32 %x, 7, !dbg !117
  store i32 %k, ptr %k.dbg.spill, align 4, !dbg !117
    #dbg_declare(ptr %k.dbg.spill, !112, !DIExpression(), !118)
    #dbg_declare(ptr %k.dbg.spill, !114, !DIExpression(), !119)
  ret i32 %k, !dbg !120
}

; kernels::table
; Function Attrs: nonlazybind uwtable
define i8 @_ZN7kernels5table17h04264ccc150b90edE(ptr align 1 %entries, i64 %hash) unnamed_addr #0 !dbg !121 {
start:
  %slot.dbg.spill = alloca [8 x i8], align 8
  %hash.dbg.spill = alloca [8 x i8], align 8
  %entries.dbg.spill = alloca [8 x i8], align 8
  store ptr %entries, ptr %entries.dbg.spill, align 8
    #dbg_declare(ptr %entries.dbg.spill, !129, !DIExpression(), !133)
  store i64 %hash, ptr %hash.dbg.spill, align 8
    #dbg_declare(ptr %hash.dbg.spill, !130, !DIExpression(), !134)
  %slot = and i64 %hash, 15, !dbg !135
  store i64 %slot, ptr %slot.dbg.spill, align 8, !dbg !135
    #dbg_declare(ptr %slot.dbg.spill, !131, !DIExpression(), !136)
  %_4 = icmp ult i64 %slot, 16, !dbg !137
  br i1 %_4, label %bb1, label %panic, !dbg !137

bb1:                                              ; preds = %start
  %0 = getelementptr inbounds nuw i8, ptr %entries, i64 %slot, !dbg !137
  %_0 = load i8, ptr %0, align 1, !dbg !137
  ret i8 %_0, !dbg !138

panic:                                            ; preds = %start
; call core::panicking::panic_bounds_check
  call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 %slot, i64 16, ptr align 8 @alloc_96e9b9a6175dde256dfe940f513917b2) #5, !dbg !137
  unreachable, !dbg !137
}

; kernels::spread
; Function Attrs: nonlazybind uwtable
define i32 @_ZN7kernels6spread17hfd77361c5d83a377E(i32 %x) unnamed_addr #0 !dbg !139 {
start:
  %k.dbg.spill = alloca [4 x i8], align 4
  %x.dbg.spill = alloca [4 x i8], align 4
  store i32 %x, ptr %x.dbg.spill, align 4
    #dbg_declare(ptr %x.dbg.spill, !141, !DIExpression(), !146)
  %k = and i32 %x, 7, !dbg !147
  store i32 %k, ptr %k.dbg.spill, align 4, !dbg !147
    #dbg_declare(ptr %k.dbg.spill, !142, !DIExpression(), !148)
    #dbg_declare(ptr %k.dbg.spill, !144, !DIExpression(), !149)
; call kernels::last
  %_0 = call i32 @_ZN7kernels4last17ha38d36641c45089cE(i32 %k), !dbg !150
  ret i32 %_0, !dbg !151
}

; kernels::renamed
; Function Attrs: nonlazybind uwtable
define i32 @_ZN7kernels7renamed17hfd1a9da3d8466008E(i32 %x) unnamed_addr #0 !dbg !152 {
start:
  %x.dbg.spill3 = alloca [4 x i8], align 4
  %x.dbg.spill1 = alloca [4 x i8], align 4
  %x.dbg.spill = alloca [4 x i8], align 4
  store i32 %x, ptr %x.dbg.spill, align 4
    #dbg_declare(ptr %x.dbg.spill, !154, !DIExpression(), !161)
  store i32 100, ptr %x.dbg.spill1, align 4, !dbg !162
    #dbg_declare(ptr %x.dbg.spill1, !159, !DIExpression(), !162)
  %x2 = and i32 %x, 7, !dbg !163
  store i32 %x2, ptr %x.dbg.spill3, align 4, !dbg !163
    #dbg_declare(ptr %x.dbg.spill3, !155, !DIExpression(), !164)
    #dbg_declare(ptr %x.dbg.spill3, !157, !DIExpression(), !165)
  %_0 = xor i32 %x2, 100, !dbg !166
  ret i32 %_0, !dbg !167
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

; core::panicking::panic_bounds_check
; Function Attrs: cold minsize noinline noreturn nonlazybind optsize uwtable
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64, i64, ptr align 8) unnamed_addr #3

attributes #0 = { nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { inlinehint nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { cold minsize noinline noreturn nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #4 = { inlinehint }
attributes #5 = { noinline noreturn }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}
!llvm.dbg.cu = !{!5}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{i32 7, !"Dwarf Version", i32 4}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!5 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !6, producer: "clang LLVM (rustc version 1.95.0 (59807616e 2026-04-14))", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!6 = !DIFile(filename: "kernels.rs/@/kernels.10e27077f27b0680-cgu.0", directory: "/src")
!7 = distinct !DISubprogram(name: "run", linkageName: "_ZN46_$LT$kernels..Pair$u20$as$u20$kernels..Run$GT$3run17h2c2a2a0d071ee550E", scope: !9, file: !8, line: 7, type: !11, scopeLine: 7, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !5, templateParams: !20, retainedNodes: !21)
!8 = !DIFile(filename: "kernels.rs", directory: "/src", checksumkind: CSK_MD5, checksum: "125fe6a171b4e548840a3315a81c0b06")
!9 = !DINamespace(name: "{impl#0}", scope: !10)
!10 = !DINamespace(name: "kernels", scope: null)
!11 = !DISubroutineType(types: !12)
!12 = !{!13, !14}
!13 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)
!14 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "&kernels::Pair", baseType: !15, size: 64, align: 64, dwarfAddressSpace: 0)
!15 = !DICompositeType(tag: DW_TAG_structure_type, name: "Pair", scope: !10, file: !16, size: 64, align: 32, flags: DIFlagPublic, elements: !17, templateParams: !20, identifier: "d16b4dd1e47540aa81a15e4a7b8ab0a0")
!16 = !DIFile(filename: "<unknown>", directory: "")
!17 = !{!18, !19}
!18 = !DIDerivedType(tag: DW_TAG_member, name: "a", scope: !15, file: !16, baseType: !13, size: 32, align: 32, flags: DIFlagPublic)
!19 = !DIDerivedType(tag: DW_TAG_member, name: "b", scope: !15, file: !16, baseType: !13, size: 32, align: 32, offset: 32, flags: DIFlagPublic)
!20 = !{}
!21 = !{!22, !23}
!22 = !DILocalVariable(name: "self", arg: 1, scope: !7, file: !8, line: 7, type: !14)
!23 = !DILocalVariable(name: "get", scope: !24, file: !8, line: 7, type: !25, align: 64)
!24 = distinct !DILexicalBlock(scope: !7, file: !8, line: 7, column: 28)
!25 = !DICompositeType(tag: DW_TAG_structure_type, name: "{closure_env#0}", scope: !26, file: !16, size: 64, align: 64, elements: !27, templateParams: !20, identifier: "986fecd76d5da787276ea4fbcbd80019")
!26 = !DINamespace(name: "run", scope: !9)
!27 = !{!28}
!28 = !DIDerivedType(tag: DW_TAG_member, name: "_ref__self", scope: !25, file: !16, baseType: !29, size: 64, align: 64)
!29 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "&&kernels::Pair", baseType: !14, size: 64, align: 64, dwarfAddressSpace: 0)
!30 = !DILocation(line: 7, column: 12, scope: !7)
!31 = !DILocation(line: 7, column: 32, scope: !24)
!32 = !DILocation(line: 7, column: 38, scope: !7)
!33 = !DILocation(line: 7, column: 49, scope: !24)
!34 = !DILocation(line: 7, column: 56, scope: !7)
!35 = distinct !DISubprogram(name: "{closure#0}", linkageName: "_ZN46_$LT$kernels..Pair$u20$as$u20$kernels..Run$GT$3run28_$u7b$$u7b$closure$u7d$$u7d$17ha90e7b23c61a0ff7E", scope: !26, file: !8, line: 7, type: !36, scopeLine: 7, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !5, templateParams: !20, retainedNodes: !39)
!36 = !DISubroutineType(types: !37)
!37 = !{!13, !38}
!38 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "&kernels::{impl#0}::run::{closure_env#0}", baseType: !25, size: 64, align: 64, dwarfAddressSpace: 0)
!39 = !{!40}
!40 = !DILocalVariable(name: "self", scope: !35, file: !8, line: 7, type: !14, align: 64)
!41 = !DILocation(line: 7, column: 13, scope: !35)
!42 = !DILocation(line: 7, column: 41, scope: !35)
!43 = !DILocation(line: 7, column: 47, scope: !35)
!44 = distinct !DISubprogram(name: "before_the_check", linkageName: "_ZN7kernels16before_the_check17hc237ef3ca00517feE", scope: !10, file: !8, line: 19, type: !45, scopeLine: 19, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !5, templateParams: !20, retainedNodes: !47)
!45 = !DISubroutineType(types: !46)
!46 = !{!13, !13}
!47 = !{!48}
!48 = !DILocalVariable(name: "x", arg: 1, scope: !44, file: !8, line: 19, type: !13)
!49 = !DILocation(line: 19, column: 25, scope: !44)
!50 = !DILocation(line: 20, column: 12, scope: !44)
!51 = !DILocation(line: 20, column: 5, scope: !44)
!52 = !DILocation(line: 21, column: 2, scope: !44)
!53 = !DILocation(line: 20, column: 27, scope: !44)
!54 = distinct !DISubprogram(name: "make", linkageName: "_ZN7kernels4Pair4make17h79854eba3f7f074fE", scope: !15, file: !8, line: 11, type: !55, scopeLine: 11, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !5, templateParams: !20, declaration: !91, retainedNodes: !92)
!55 = !DISubroutineType(types: !56)
!56 = !{!57, !64, !65, !72, !57, !15, !73, !89}
!57 = !DICompositeType(tag: DW_TAG_structure_type, name: "Big", scope: !10, file: !16, size: 320, align: 64, flags: DIFlagPublic, elements: !58, templateParams: !20, identifier: "e838679a02c24fb09f0bf138f1bf1f0")
!58 = !{!59}
!59 = !DIDerivedType(tag: DW_TAG_member, name: "__0", scope: !57, file: !16, baseType: !60, size: 320, align: 64, flags: DIFlagPublic)
!60 = !DICompositeType(tag: DW_TAG_array_type, baseType: !61, size: 320, align: 64, elements: !62)
!61 = !DIBasicType(name: "u64", size: 64, encoding: DW_ATE_unsigned)
!62 = !{!63}
!63 = !DISubrange(count: 5, lowerBound: 0)
!64 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "&mut kernels::Pair", baseType: !15, size: 64, align: 64, dwarfAddressSpace: 0)
!65 = !DICompositeType(tag: DW_TAG_structure_type, name: "&[u8]", file: !16, size: 128, align: 64, elements: !66, templateParams: !20, identifier: "31681e0c10b314f1f33e38b2779acbb4")
!66 = !{!67, !70}
!67 = !DIDerivedType(tag: DW_TAG_member, name: "data_ptr", scope: !65, file: !16, baseType: !68, size: 64, align: 64)
!68 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !69, size: 64, align: 64, dwarfAddressSpace: 0)
!69 = !DIBasicType(name: "u8", size: 8, encoding: DW_ATE_unsigned)
!70 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !65, file: !16, baseType: !71, size: 64, align: 64, offset: 64)
!71 = !DIBasicType(name: "usize", size: 64, encoding: DW_ATE_unsigned)
!72 = !DIBasicType(name: "()", encoding: DW_ATE_unsigned)
!73 = !DICompositeType(tag: DW_TAG_structure_type, name: "Option<&u8>", scope: !74, file: !16, size: 64, align: 64, flags: DIFlagPublic, elements: !76, templateParams: !20, identifier: "3b67d0b985d7948cbcd165e8f506b6b")
!74 = !DINamespace(name: "option", scope: !75)
!75 = !DINamespace(name: "core", scope: null)
!76 = !{!77}
!77 = !DICompositeType(tag: DW_TAG_variant_part, scope: !73, file: !16, size: 64, align: 64, elements: !78, templateParams: !20, identifier: "71ac802c7c0ad94fb78370f38c746073", discriminator: !88)
!78 = !{!79, !84}
!79 = !DIDerivedType(tag: DW_TAG_member, name: "None", scope: !77, file: !16, baseType: !80, size: 64, align: 64, extraData: i64 0)
!80 = !DICompositeType(tag: DW_TAG_structure_type, name: "None", scope: !73, file: !16, size: 64, align: 64, flags: DIFlagPublic, elements: !20, templateParams: !81, identifier: "96753c70fadc75c257dd53d37c46d25d")
!81 = !{!82}
!82 = !DITemplateTypeParameter(name: "T", type: !83)
!83 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "&u8", baseType: !69, size: 64, align: 64, dwarfAddressSpace: 0)
!84 = !DIDerivedType(tag: DW_TAG_member, name: "Some", scope: !77, file: !16, baseType: !85, size: 64, align: 64)
!85 = !DICompositeType(tag: DW_TAG_structure_type, name: "Some", scope: !73, file: !16, size: 64, align: 64, flags: DIFlagPublic, elements: !86, templateParams: !81, identifier: "8bb1dfc82a8e90ce425eae44ff5f9ea4")
!86 = !{!87}
!87 = !DIDerivedType(tag: DW_TAG_member, name: "__0", scope: !85, file: !16, baseType: !83, size: 64, align: 64, flags: DIFlagPublic)
!88 = !DIDerivedType(tag: DW_TAG_member, scope: !73, file: !16, baseType: !61, size: 64, align: 64, flags: DIFlagArtificial)
!89 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "*const i8", baseType: !90, size: 64, align: 64, dwarfAddressSpace: 0)
!90 = !DIBasicType(name: "i8", size: 8, encoding: DW_ATE_signed)
!91 = !DISubprogram(name: "make", linkageName: "_ZN7kernels4Pair4make17h79854eba3f7f074fE", scope: !15, file: !8, line: 11, type: !55, scopeLine: 11, flags: DIFlagPrototyped, spFlags: 0, templateParams: !20)
!92 = !{!93, !94, !95, !96, !97, !98, !99}
!93 = !DILocalVariable(name: "self", arg: 1, scope: !54, file: !8, line: 11, type: !64)
!94 = !DILocalVariable(name: "bytes", arg: 2, scope: !54, file: !8, line: 11, type: !65)
!95 = !DILocalVariable(name: "big", arg: 4, scope: !54, file: !8, line: 11, type: !57)
!96 = !DILocalVariable(name: "pair", arg: 5, scope: !54, file: !8, line: 11, type: !15)
!97 = !DILocalVariable(name: "maybe", arg: 6, scope: !54, file: !8, line: 11, type: !73)
!98 = !DILocalVariable(name: "raw", arg: 7, scope: !54, file: !8, line: 11, type: !89)
!99 = !DILocalVariable(arg: 3, scope: !54, file: !8, line: 11, type: !72)
!100 = !DILocation(line: 11, column: 17, scope: !54)
!101 = !DILocation(line: 11, column: 28, scope: !54)
!102 = !DILocation(line: 11, column: 42, scope: !54)
!103 = !DILocation(line: 11, column: 49, scope: !54)
!104 = !DILocation(line: 11, column: 59, scope: !54)
!105 = !DILocation(line: 11, column: 71, scope: !54)
!106 = !DILocation(line: 11, column: 91, scope: !54)
!107 = !DILocation(line: 11, column: 116, scope: !54)
!108 = !DILocation(line: 11, column: 121, scope: !54)
!109 = distinct !DISubprogram(name: "last", linkageName: "_ZN7kernels4last17ha38d36641c45089cE", scope: !10, file: !8, line: 30, type: !45, scopeLine: 30, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !5, templateParams: !20, retainedNodes: !110)
!110 = !{!111, !112, !114}
!111 = !DILocalVariable(name: "x", arg: 1, scope: !109, file: !8, line: 30, type: !13)
!112 = !DILocalVariable(name: "k", scope: !113, file: !8, line: 31, type: !13, align: 32)
!113 = distinct !DILexicalBlock(scope: !109, file: !8, line: 31, column: 5)
!114 = !DILocalVariable(name: "copy", scope: !115, file: !8, line: 32, type: !13, align: 32)
!115 = distinct !DILexicalBlock(scope: !113, file: !8, line: 32, column: 5)
!116 = !DILocation(line: 30, column: 13, scope: !109)
!117 = !DILocation(line: 31, column: 13, scope: !109)
!118 = !DILocation(line: 31, column: 9, scope: !113)
!119 = !DILocation(line: 32, column: 9, scope: !115)
!120 = !DILocation(line: 34, column: 2, scope: !109)
!121 = distinct !DISubprogram(name: "table", linkageName: "_ZN7kernels5table17h04264ccc150b90edE", scope: !10, file: !8, line: 14, type: !122, scopeLine: 14, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !5, templateParams: !20, retainedNodes: !128)
!122 = !DISubroutineType(types: !123)
!123 = !{!69, !124, !71}
!124 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "&[u8; 16]", baseType: !125, size: 64, align: 64, dwarfAddressSpace: 0)
!125 = !DICompositeType(tag: DW_TAG_array_type, baseType: !69, size: 128, align: 8, elements: !126)
!126 = !{!127}
!127 = !DISubrange(count: 16, lowerBound: 0)
!128 = !{!129, !130, !131}
!129 = !DILocalVariable(name: "entries", arg: 1, scope: !121, file: !8, line: 14, type: !124)
!130 = !DILocalVariable(name: "hash", arg: 2, scope: !121, file: !8, line: 14, type: !71)
!131 = !DILocalVariable(name: "slot", scope: !132, file: !8, line: 15, type: !71, align: 64)
!132 = distinct !DILexicalBlock(scope: !121, file: !8, line: 15, column: 5)
!133 = !DILocation(line: 14, column: 14, scope: !121)
!134 = !DILocation(line: 14, column: 34, scope: !121)
!135 = !DILocation(line: 15, column: 16, scope: !121)
!136 = !DILocation(line: 15, column: 9, scope: !132)
!137 = !DILocation(line: 16, column: 5, scope: !132)
!138 = !DILocation(line: 17, column: 2, scope: !121)
!139 = distinct !DISubprogram(name: "spread", linkageName: "_ZN7kernels6spread17hfd77361c5d83a377E", scope: !10, file: !8, line: 36, type: !45, scopeLine: 36, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !5, templateParams: !20, retainedNodes: !140)
!140 = !{!141, !142, !144}
!141 = !DILocalVariable(name: "x", arg: 1, scope: !139, file: !8, line: 36, type: !13)
!142 = !DILocalVariable(name: "k", scope: !143, file: !8, line: 37, type: !13, align: 32)
!143 = distinct !DILexicalBlock(scope: !139, file: !8, line: 37, column: 5)
!144 = !DILocalVariable(name: "copy", scope: !145, file: !8, line: 38, type: !13, align: 32)
!145 = distinct !DILexicalBlock(scope: !143, file: !8, line: 38, column: 5)
!146 = !DILocation(line: 36, column: 15, scope: !139)
!147 = !DILocation(line: 37, column: 13, scope: !139)
!148 = !DILocation(line: 37, column: 9, scope: !143)
!149 = !DILocation(line: 38, column: 9, scope: !145)
!150 = !DILocation(line: 39, column: 5, scope: !145)
!151 = !DILocation(line: 42, column: 2, scope: !139)
!152 = distinct !DISubprogram(name: "renamed", linkageName: "_ZN7kernels7renamed17hfd1a9da3d8466008E", scope: !10, file: !8, line: 23, type: !45, scopeLine: 23, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !5, templateParams: !20, retainedNodes: !153)
!153 = !{!154, !155, !157, !159}
!154 = !DILocalVariable(name: "x", arg: 1, scope: !152, file: !8, line: 23, type: !13)
!155 = !DILocalVariable(name: "x", scope: !156, file: !8, line: 24, type: !13, align: 32)
!156 = distinct !DILexicalBlock(scope: !152, file: !8, line: 24, column: 5)
!157 = !DILocalVariable(name: "y", scope: !158, file: !8, line: 25, type: !13, align: 32)
!158 = distinct !DILexicalBlock(scope: !156, file: !8, line: 25, column: 5)
!159 = !DILocalVariable(name: "x", scope: !160, file: !8, line: 26, type: !13, align: 32)
!160 = distinct !DILexicalBlock(scope: !158, file: !8, line: 26, column: 5)
!161 = !DILocation(line: 23, column: 16, scope: !152)
!162 = !DILocation(line: 26, column: 9, scope: !160)
!163 = !DILocation(line: 24, column: 13, scope: !152)
!164 = !DILocation(line: 24, column: 9, scope: !156)
!165 = !DILocation(line: 25, column: 9, scope: !158)
!166 = !DILocation(line: 27, column: 5, scope: !160)
!167 = !DILocation(line: 28, column: 2, scope: !152)
