; An address that is used as an index can be taken out of the pointer again.
; NEVER: @recovers %p no-write
; HOLDS: @only_indexes %p no-write

define void @recovers(ptr %p, ptr %table) {
  %address = ptrtoint ptr %p to i64
  %entry = getelementptr inbounds i8, ptr %table, i64 %address
  %to = ptrtoint ptr %entry to i64
  %from = ptrtoint ptr %table to i64
  %distance = sub i64 %to, %from
  %q = inttoptr i64 %distance to ptr
  store i8 0, ptr %q
  ret void
}

define void @only_indexes(ptr %p, ptr %table) {
  %address = ptrtoint ptr %p to i64
  %entry = getelementptr inbounds i8, ptr %table, i64 %address
  %q = load ptr, ptr %entry
  store i8 0, ptr %q
  ret void
}
