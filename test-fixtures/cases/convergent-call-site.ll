; `convergent` on a call means that the callee is treated as convergent, so its
; memory(none) no longer implies nosync.
; NEVER: @site nosync
declare void @barrier() memory(none) nounwind
define void @site() convergent {
  call void @barrier() convergent
  ret void
}
