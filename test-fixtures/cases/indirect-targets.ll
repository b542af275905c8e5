; An indirect call does the worst of its targets, when all of them are known.
; A mutable table, and a call with another signature, reach anything.
; HOLDS: @by_select %p no-capture-provenance
; NEVER: @by_select %p no-write
; HOLDS: @by_table %p no-capture-provenance
; NEVER: @by_table %p no-write
; NEVER: @by_table %p no-read
; HOLDS: @by_first_entry %p no-write
; NEVER: @by_mutable_table %p no-capture-provenance
; HOLDS: @by_metadata %p no-write
; HOLDS: @by_alias %p no-write
; NEVER: @by_other_signature %p no-write
; NEVER: @loops_through_table norecurse
; NEVER: @loops_through_table willreturn

@table = constant [2 x ptr] [ptr @reads, ptr @writes]
@mutable_table = global [2 x ptr] [ptr @reads, ptr @writes]
@self_table = constant [1 x ptr] [ptr @loops_through_table]
@other_name = alias i8 (ptr), ptr @reads

define i8 @reads(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @writes(ptr %p) {
  store i8 0, ptr %p
  ret i8 0
}

define i8 @by_select(ptr %p, i1 %c) {
  %f = select i1 %c, ptr @reads, ptr @writes
  %v = call i8 %f(ptr %p)
  ret i8 %v
}

define i8 @by_table(ptr %p, i64 %i) {
  %at = getelementptr inbounds [2 x ptr], ptr @table, i64 0, i64 %i
  %f = load ptr, ptr %at
  %v = call i8 %f(ptr %p)
  ret i8 %v
}

define i8 @by_first_entry(ptr %p) {
  %f = load ptr, ptr @table
  %v = call i8 %f(ptr %p)
  ret i8 %v
}

define i8 @by_mutable_table(ptr %p) {
  %f = load ptr, ptr @mutable_table
  %v = call i8 %f(ptr %p)
  ret i8 %v
}

define i8 @by_metadata(ptr %p, ptr %f) {
  %v = call i8 %f(ptr %p), !callees !0
  ret i8 %v
}

define i8 @by_alias(ptr %p) {
  %v = call i8 @other_name(ptr %p)
  ret i8 %v
}

define i8 @by_other_signature(ptr %p) {
  %v = call i8 @reads(i32 0, ptr %p)
  ret i8 %v
}

define void @loops_through_table() {
  %f = load ptr, ptr @self_table
  call void %f()
  ret void
}

!0 = !{ptr @reads}
