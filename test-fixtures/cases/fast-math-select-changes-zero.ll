; Under `nsz`, the result may be the other zero.
; NEVER: @loose %x returned
; HOLDS: @strict %x returned
define float @loose(float %x) {
  %r = select nsz i1 true, float %x, float 1.0
  ret float %r
}

define float @strict(float %x) {
  %r = select i1 true, float %x, float 1.0
  ret float %r
}
