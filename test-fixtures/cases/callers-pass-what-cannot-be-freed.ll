; A slot or a global cannot be freed and a constant cannot be written, whatever a local function does with them.
; HOLDS: @gets_slots %p nofree
; NEVER: @gets_slots %p no-write
; HOLDS: @gets_constants %p no-write
; HOLDS: @gets_constants no-write-argmem
; HOLDS: @further_down %p nofree
; NEVER: @gets_anything %p nofree
; NEVER: @gets_either %p nofree
; NEVER: @public %p nofree
; HOLDS: @gets_promised %p nofree
; HOLDS: @fills %result nofree

@variable = global i8 0
@constant = constant i8 0

declare void @unknown(ptr)

define internal void @further_down(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}

define internal void @gets_slots(ptr %p) {
  call void @further_down(ptr %p)
  ret void
}

define internal void @gets_constants(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}

define internal void @gets_anything(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}

define internal void @gets_either(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}

define void @public(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}

define internal void @gets_promised(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}

define void @fills(ptr sret(i8) %result) {
  call void @unknown(ptr %result)
  ret void
}

define void @caller(ptr %p, ptr nofree %promised, i1 %c) {
  %slot = alloca i8
  %either = select i1 %c, ptr %slot, ptr %p
  call void @gets_slots(ptr %slot)
  call void @gets_slots(ptr @variable)
  call void @gets_constants(ptr @constant)
  call void @gets_anything(ptr %slot)
  call void @gets_anything(ptr %p)
  call void @gets_either(ptr %either)
  call void @public(ptr %slot)
  call void @gets_promised(ptr %promised)
  ret void
}
