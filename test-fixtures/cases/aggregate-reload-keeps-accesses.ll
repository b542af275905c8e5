; The pointer comes back out of the slot inside a struct or a vector, and is then written or freed.
; NEVER: @set %p no-write
; NEVER: @drop %p nofree
; NEVER: @drop nofree
declare void @free(ptr)

define void @look(ptr %slot) { ret void }

define void @set(ptr %p) {
  %slot = alloca { ptr, i64 }
  %pair = insertvalue { ptr, i64 } poison, ptr %p, 0
  store { ptr, i64 } %pair, ptr %slot
  call void @look(ptr %slot)
  %again = load { ptr, i64 }, ptr %slot
  %q = extractvalue { ptr, i64 } %again, 0
  store i32 1, ptr %q
  ret void
}

define void @drop(ptr %p) {
  %slot = alloca <2 x ptr>
  %lanes = insertelement <2 x ptr> poison, ptr %p, i32 0
  store <2 x ptr> %lanes, ptr %slot
  call void @look(ptr %slot)
  %again = load <2 x ptr>, ptr %slot
  %q = extractelement <2 x ptr> %again, i32 0
  call void @free(ptr %q)
  ret void
}
