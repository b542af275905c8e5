; Under strictfp, rint reads the rounding mode and raises inexact, so two calls
; around an fesetround differ.
; NEVER: @round_now no-read-inaccessiblemem
; NEVER: @round_now no-write-inaccessiblemem
declare double @rint(double)
define double @round_now(double %x) strictfp {
  %r = call double @rint(double %x) strictfp
  ret double %r
}
