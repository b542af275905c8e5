; The flags of a call apply to its arguments and to its result, whatever the callee does.
; NEVER: @poisoned ret noundef
; NEVER: @poisoned_later ret noundef
; HOLDS: @plain ret noundef
; NEVER: @either_zero ret nofpclass
; NEVER: @gets_either_zero %x nofpclass
; NEVER: @gets_it_second_hand %x nofpclass
; HOLDS: @hands_on %x nofpclass

define float @nan() {
  ret float 0x7FF8000000000000
}

define float @poisoned() {
  %r = call nnan float @nan()
  ret float %r
}

define float @poisoned_later(ptr %p) {
  %first = call float @nan()
  store float %first, ptr %p
  %r = call nnan float @nan()
  ret float %r
}

define float @plain() {
  %r = call float @nan()
  ret float %r
}

declare nofpclass(nzero) float @no_negative_zero()

define float @either_zero() {
  %r = call nsz float @no_negative_zero()
  ret float %r
}

define internal float @gets_either_zero(float %x) {
  ret float 1.0
}

define internal float @gets_it_second_hand(float %x) {
  ret float 1.0
}

define internal float @hands_on(float %x) {
  %r = call nsz float @gets_it_second_hand(float %x)
  ret float %r
}

define void @caller() {
  %a = call nsz float @gets_either_zero(float 0.0)
  %b = call float @hands_on(float 0.0)
  ret void
}
