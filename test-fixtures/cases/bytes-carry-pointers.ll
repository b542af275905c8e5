; A value of a byte type keeps the provenance of a pointer. A cast through an integer drops it, and spreads poison.
; NEVER: @cast %p nocapture
; NEVER: @through_slot %p nocapture
; NEVER: @write_back %p readonly
; NEVER: @write_through no-write-other
; HOLDS: @copy %from nocapture
; HOLDS: @copy %from readonly
; DIFFERENT: @round_trip %back %bytes
; DIFFERENT: @widths %narrow %wide

@kept = global b64 0

define void @cast(ptr %p) {
  %bytes = bitcast ptr %p to b64
  store b64 %bytes, ptr @kept
  ret void
}

define b64 @through_slot(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %bytes = load b64, ptr %slot
  ret b64 %bytes
}

define void @write_back(ptr %p) {
  %slot = alloca b64
  %bytes = bitcast ptr %p to b64
  store b64 %bytes, ptr %slot
  %again = load ptr, ptr %slot
  store i8 0, ptr %again
  ret void
}

define void @write_through(b64 %bytes) {
  %p = bitcast b64 %bytes to ptr
  store i8 0, ptr %p
  ret void
}

define void @copy(ptr %from, ptr %to) {
  %bytes = load b64, ptr %from
  store b64 %bytes, ptr %to
  ret void
}

define b64 @round_trip(b64 %bytes) {
  %number = bitcast b64 %bytes to i64
  %back = bitcast i64 %number to b64
  ret b64 %back
}

define void @widths(ptr %p, ptr noalias %out) {
  %narrow = load b8, ptr %p
  %wide = load b16, ptr %p
  store b8 %narrow, ptr %out
  store b16 %wide, ptr %out
  ret void
}
