; `ret:` covers all of the result, integers included.
; NEVER: @address_of %p no-capture-address
; HOLDS: @address_of %p no-capture-provenance
@g = global i64 0
declare { i64, i1 } @split(ptr captures(ret: address))

define void @address_of(ptr %p) {
  %pair = call { i64, i1 } @split(ptr %p)
  %address = extractvalue { i64, i1 } %pair, 0
  store i64 %address, ptr @g
  ret void
}
