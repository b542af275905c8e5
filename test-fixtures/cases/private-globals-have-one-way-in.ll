; A global is private only while no text but a load or a store can name it.
; WITHIN: @read %plain 0 3
; MAY-BE: @read %racy 9
; MAY-BE: @read %atomic 9
; MAY-BE: @read %by_attribute 9
; MAY-BE: @read %numbered 9
; MAY-BE: @read %twin 9
; MAY-BE: @read %used 9
; MAY-BE: @read %aliased 9
; MAY-BE: @read %in_module_assembly 9
; MAY-BE: @read %in_inline_assembly 9
; MAY-BE: @read %in_constant 9
; MAY-BE: @read %placed 9
; MAY-BE: @read %from_outside 9
; MAY-BE: @read %in_part 256
; SAME: @apart %before %after
; DIFFERENT: @reentered %before %after

module asm "poke:\0Amovl $9, _in_module_assembly(%rip)"

@plain = internal global i32 0
@by_attribute = internal global i32 0 #0
@0 = internal global i32 0
@twin = internal global i32 0
@"\01twin" = external global i32
@used = internal global i32 0
@llvm.used = appending global [1 x ptr] [ptr @used], section "llvm.metadata"
@aliased = internal global i32 0
@other_name = alias i32, ptr @aliased
@in_module_assembly = internal global i32 0
@in_inline_assembly = internal global i32 0
@in_constant = internal global i32 0
@placed = internal global i32 0, section "settings"
@from_outside = internal externally_initialized global i32 0
@in_part = internal global i32 0

declare void @anything()

define i64 @write() {
  store i32 3, ptr @plain
  store i32 0, ptr @in_inline_assembly
  store i32 0, ptr @in_constant
  store i8 1, ptr getelementptr (i8, ptr @in_part, i64 1)
  call void asm sideeffect "movl $$9, in_inline_assembly(%rip)", ""()
  ret i64 ptrtoint (ptr @in_constant to i64)
}

define void @read() {
  %racy = load i32, ptr @plain
  call void @anything()
  %plain = load i32, ptr @plain, !noundef !0
  %atomic = load atomic i32, ptr @plain monotonic, align 4
  %by_attribute = load i32, ptr @by_attribute, !noundef !0
  %numbered = load i32, ptr @0, !noundef !0
  %twin = load i32, ptr @twin, !noundef !0
  %used = load i32, ptr @used, !noundef !0
  %aliased = load i32, ptr @aliased, !noundef !0
  %in_module_assembly = load i32, ptr @in_module_assembly, !noundef !0
  %in_inline_assembly = load i32, ptr @in_inline_assembly, !noundef !0
  %in_constant = load i32, ptr @in_constant, !noundef !0
  %placed = load i32, ptr @placed, !noundef !0
  %from_outside = load i32, ptr @from_outside, !noundef !0
  %in_part = load i32, ptr @in_part, !noundef !0
  ret void
}

define void @apart(ptr %p) {
  %before = load i32, ptr @plain
  store i32 1, ptr %p
  %after = load i32, ptr @plain
  ret void
}

define void @reentered() {
  %before = load i32, ptr @plain
  call void @anything()
  %after = load i32, ptr @plain
  ret void
}

attributes #0 = { "bss-section"="settings" }

!0 = !{}
