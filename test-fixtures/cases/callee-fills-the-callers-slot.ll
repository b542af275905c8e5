; A pointer that a callee stores in its caller's stack slot is used as whatever is loaded from there.
; NEVER: @make %p no-capture-provenance
; HOLDS: @reads %p no-capture-address
; HOLDS: @reads %p no-write
; NEVER: @reads %p no-read
; HOLDS: @writes %p no-capture-provenance
; NEVER: @writes %p no-write
; NEVER: @forwards %p no-capture-provenance
; HOLDS: @through_two %p no-capture-provenance
; NEVER: @returns %p no-capture-provenance
; NEVER: @shares_slot %p no-capture-provenance
; NEVER: @fills_global %p no-capture-provenance
; NEVER: @read_back %p no-capture-provenance
; NEVER: @as_integer %p no-capture-provenance

@kept = global ptr null

declare void @unknown(ptr)

define void @make(ptr %slice, ptr %p) {
  store ptr %p, ptr %slice
  %length = getelementptr inbounds i8, ptr %slice, i64 8
  store i64 1, ptr %length
  ret void
}

define i8 @reads(ptr %p) {
  %slice = alloca [16 x i8]
  call void @make(ptr %slice, ptr %p)
  %data = load ptr, ptr %slice
  %field = getelementptr inbounds i8, ptr %slice, i64 8
  %length = load i64, ptr %field
  %last = getelementptr inbounds i8, ptr %data, i64 %length
  %value = load i8, ptr %last
  ret i8 %value
}

define void @writes(ptr %p) {
  %slice = alloca [16 x i8]
  call void @make(ptr %slice, ptr %p)
  %data = load ptr, ptr %slice
  store i8 0, ptr %data
  ret void
}

define void @forwards(ptr %pair, ptr %p) {
  %second = getelementptr inbounds i8, ptr %pair, i64 16
  call void @make(ptr %second, ptr %p)
  ret void
}

define i64 @through_two(ptr %p) {
  %pair = alloca [32 x i8]
  store i64 0, ptr %pair
  call void @forwards(ptr %pair, ptr %p)
  %first = load i64, ptr %pair
  ret i64 %first
}

define ptr @returns(ptr %p) {
  %pair = alloca [32 x i8]
  call void @forwards(ptr %pair, ptr %p)
  %second = getelementptr inbounds i8, ptr %pair, i64 16
  %data = load ptr, ptr %second
  ret ptr %data
}

define void @shares_slot(ptr %p) {
  %slice = alloca [16 x i8]
  call void @make(ptr %slice, ptr %p)
  call void @unknown(ptr %slice)
  ret void
}

define void @fills_global(ptr %p) {
  call void @forwards(ptr @kept, ptr %p)
  ret void
}

define void @fill_and_keep(ptr %to, ptr %from, ptr %p) {
  store ptr %p, ptr %to
  %back = load ptr, ptr %from
  store ptr %back, ptr @kept
  ret void
}

define void @read_back(ptr %p) {
  %slot = alloca ptr
  call void @fill_and_keep(ptr %slot, ptr %slot, ptr %p)
  ret void
}

define i64 @as_integer(ptr %p) {
  %slice = alloca [16 x i8]
  call void @make(ptr %slice, ptr %p)
  %address = load i64, ptr %slice
  ret i64 %address
}
