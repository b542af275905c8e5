; What LLVM 23 reads and LLVM 22 does not.
target datalayout = "e-pz:64:64-po3(shared):32:32-i64:64-ve"

module asm
    "first line"
    "second line"
module asm(target_features: "+sse2", target_cpu: "x86-64")
    ".globl start"

%cell = type { b8, <4 x b16> }

@specials = constant [6 x double] [double +inf, double -inf, double +qnan, double -nan(0x12), double +snan(0x1), double -0x1.8p-1]
@patterns = constant { half, float, x86_fp80 } { half f0x3C00, float f0x3F800000, x86_fp80 f0x3FFF8000000000000000 }
@rounded = constant float 0.1
@text = constant [2 x b8] c"ab"
@raw = global %cell { b8 -1, <4 x b16> splat (b16 u0xFF) }
@address = global b64 bitcast (ptr @text to b64)
@nulls = global <2 x ptr> splat (ptr null)
@tile = addrspace("shared") global ptr addrspace(3) null
@"" = global i8 0
@first = global ptr @0

declare void @uses_target() memory(read, target_mem: none)
declare void @uses_one() memory(target_mem: read, target_mem1: write)

define b64 @bytes(ptr %p, b64 noundef %word, i1 %c) flatten noipa nooutline prefalign(16) {
  %loaded = load b64, ptr %p, align 8
  %chosen = select i1 %c, b64 %loaded, b64 %word
  %pointer = bitcast b64 %chosen to ptr
  %lanes = bitcast ptr %pointer to <8 x b8>
  %lane = extractelement <8 x b8> %lanes, i32 0
  %number = bitcast b8 %lane to i8
  %frozen = freeze b8 %lane
  store b8 %frozen, ptr %pointer, align 1
  store b32 7, ptr %p, align 4
  ret b64 %chosen
}

define float @floats(ptr %p, i32 %n) #0 section ".text.hot" align 4 prefalign(32) {
  %"" = sitofp nsz i32 %n to float
  %unsigned = uitofp nsz nneg i32 %n to float
  %scaled = fmul float %1, 0x1.p+3
  %finite = fcmp olt float %scaled, +inf
  %old = atomicrmw volatile elementwise add ptr %p, <2 x i32> splat (i32 1) monotonic, align 8
  %least = atomicrmw fminimumnum ptr %p, float f0x7F7FFFFF seq_cst, align 4
  ret float -qnan
}

attributes #0 = { denormal_fpenv(ieee|dynamic, float: preservesign|ieee) nounwind }
