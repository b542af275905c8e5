; One unmarked call, or one use of the address, lets the callee be running already when it is called.
; NEVER: @inner norecurse
; NEVER: @beside_address norecurse
; NEVER: @through_pointer norecurse
; HOLDS: @first norecurse
; HOLDS: @above_first norecurse
; HOLDS: @on_no_cycle norecurse

@hook = global ptr @taken

declare void @mixed()
declare void @taken()
declare void @marked()

define void @outer() {
  call void @mixed()
  ret void
}

define void @inner() {
  call void @mixed() nocallback
  ret void
}

define void @beside_address() {
  call void @taken() nocallback
  ret void
}

define void @through_pointer(ptr %f) {
  call void %f() nocallback
  ret void
}

define void @first() {
  call void @marked() nocallback
  ret void
}

define void @above_first() {
  call void @first()
  call void @marked() #0
  ret void
}

define void @on_no_cycle() {
  call void @mixed() norecurse
  ret void
}

attributes #0 = { nocallback }
