; Every construct of the language, as LLVM 22 reads it.
source_filename = "syntax.c"
target datalayout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm "nop"

%pair = type { i8, %"in ner" }
%"in ner" = type <{ i16, [2 x i64] }>
%0 = type opaque
$group = comdat any

@text = private unnamed_addr constant [4 x i8] c"a\0A\\\00", align 1
@0 = internal thread_local(initialexec) global i128 -170141183460469231731687303715884105728
@"quoted name" = weak_odr hidden global %pair zeroinitializer, section ".d", comdat($group), !note !0
@far = external addrspace(270) global %0
@mixed = constant { ptr, i64, <2 x half>, x86_fp80 } { ptr getelementptr inbounds nuw inrange(-1, 2) (i8, ptr @text, i64 1),
  i64 sub (i64 ptrtoint (ptr @text to i64), i64 u0x10), <2 x half> splat (half 0xH3C00), x86_fp80 0xK3FFF8000000000000000 }
@other = alias i8, ptr @text
@chosen = ifunc void (), ptr @resolver

declare !note !0 extern_weak cc 10 noalias ptr @variadic(ptr captures(address, ret: provenance), ...) #0
declare i32 @personality(...)
declare void @may_throw()

define ptr @resolver() { ret ptr no_cfi @may_throw }

define range(i32 0, 9) i32 @arithmetic(i32 noundef %a, i32, double nofpclass(nan inf) %d, <vscale x 2 x i8> %v) #0 {
  %2 = add nuw nsw i32 %a, %0
  %7 = sdiv exact i32 %2, -3 ; numbers may be skipped
  or disjoint i32 %7, s0x0F
  %"\66" = fneg fast double %d
  %g = fadd nnan double %f, 1.5e+00
  %less = fcmp olt double %g, 0x3FF0000000000000
  %same = icmp samesign ult i32 %8, 5
  %short = trunc nuw i32 %8 to i8
  %long = zext nneg i8 %short to i32
  %pick = select i1 %less, i32 %long, i32 poison
  %lane = extractelement <vscale x 2 x i8> %v, i64 0
  %two = insertelement <2 x i8> undef, i8 %lane, i32 1
  %four = shufflevector <2 x i8> %two, <2 x i8> <i8 1, i8 2>, <4 x i32> zeroinitializer
  %bits = bitcast <4 x i8> %four to i32
  %whole = insertvalue %pair poison, i64 1, 1, 1, 0
  %part = extractvalue %pair %whole, 0, !note !0
  %fixed = freeze i32 %pick
  ret i32 %fixed
}

define void @memory(ptr byval(%pair) align 8 %p, ptr writable initializes((0, 4), (8, 12)) %q, <2 x ptr> %ps, i64 %n) {
entry:
  %slot = alloca %pair, i64 %n, align 16
  %field = getelementptr inbounds %pair, ptr %p, i64 %n, i32 1, i32 1, i64 1
  %lanes = getelementptr %pair, <2 x ptr> %ps, i64 0, <2 x i32> splat (i32 1)
  %old = load atomic volatile i64, ptr %field syncscope("singlethread") acquire, align 8, !range !{i64 0, i64 4}
  store atomic i64 %old, ptr %q release, align 8
  %pair = cmpxchg weak ptr %q, i32 0, i32 1 acq_rel monotonic, align 4
  %sum = atomicrmw usub_sat ptr %q, i32 1 seq_cst
  fence syncscope("agent") seq_cst
  %address = ptrtoaddr ptr %slot to i64
  %near = addrspacecast ptr addrspace(270) @far to ptr
  %next = va_arg ptr %q, i32
  ret void
  uselistorder i64 %n, { 1, 0 }
}

define i32 @control(i32 %x, ptr %f) section ".t" comdat($group) align 4 gc "shadow-stack" prefix i32 1 personality ptr @personality {
  switch i32 %x, label %"the end" [ i32 0, label %calls
                                    i32 1, label %calls ]
calls:
  %r = tail call ghccc nonnull ptr (ptr, ...) @variadic(ptr null, i32 signext 1) #0 [ "deopt"(i32 %x) ]
  %s = call i32 asm sideeffect inteldialect "nop", "=r"()
  %t = invoke i32 %f() nounwind to label %1 unwind label %pad
1:
  callbr void asm "", "!i"() to label %jump [label %"the end"]
jump:
  indirectbr ptr blockaddress(@control, %"the end"), [label %"the end"]
pad:
  %e = landingpad { ptr, i32 } cleanup
          catch ptr null
          filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %e
"the end":
  %result = phi i32 [ 0, %0 ], [ %t, %1 ], [ %s, %jump ], !note !0
  ret i32 %result
}

define void @funclets() personality ptr @personality {
  invoke void @may_throw() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %done
cleanup:
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller
done:
  unreachable
}

/* define void @commented_out() {
} */
define void @debug(i32 %x) !dbg !4 {
    #dbg_value(!DIArgList(i32 %x, i32 1), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !6)
  call void @llvm.donothing(), !dbg !6
  ret void
}

attributes #0 = { nounwind uwtable(sync) alignstack=16 memory(read, argmem: readwrite, errnomem: none) "key"="value" "flag" }

!llvm.module.flags = !{!1}
!llvm.dbg.cu = !{!2}
!0 = distinct !{!0, null, !"text", ptr @text, !{}}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, emissionKind: FullDebug)
!3 = !DIFile(filename: "syntax.c", directory: "")
!4 = distinct !DISubprogram(name: "debug", type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!5 = !DILocalVariable(name: "x", scope: !4)
!6 = !DILocation(line: 1, column: 2, scope: !4)
