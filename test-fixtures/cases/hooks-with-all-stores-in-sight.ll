; A call through a private variable, a parameter of a local function or a known object's vtable has known targets, as
; long as every way to put a function there is in sight.
; HOLDS: @by_private %p no-capture-address
; HOLDS: @by_private nofree
; NEVER: @by_private %p no-write
; HOLDS: @above_private nounwind
; NEVER: @by_public nofree
; NEVER: @by_settable nofree
; NEVER: @by_lent nofree
; NEVER: @by_overwritten nofree
; HOLDS: @by_field %p no-write
; HOLDS: @by_table nofree
; NEVER: @by_table %p no-write
; HOLDS: @by_ops %p no-write
; NEVER: @by_itself norecurse
; NEVER: @by_itself willreturn
; HOLDS: @apply %p no-capture-provenance
; NEVER: @apply %p no-write
; HOLDS: @applies nofree
; NEVER: @apply_anything %p no-capture-provenance
; NEVER: @apply_public nofree
; NEVER: @apply_taken nofree
; NEVER: @apply_then_swap %p no-capture-provenance
; HOLDS: @by_constant_object %p no-write
; HOLDS: @by_new_object %p no-write
; NEVER: @by_changed_object %p no-write

@private = internal global ptr @nothing
@public = global ptr @nothing
@settable = internal global ptr @nothing
@lent = internal global ptr @nothing
@overwritten = internal global ptr @nothing
@fields = internal global { i64, ptr, ptr } { i64 0, ptr @nothing, ptr @writes }
@table = internal global [2 x ptr] [ptr @nothing, ptr null]
@ops = internal global ptr @vtable
@itself = internal global ptr null
@vtable = internal constant [2 x ptr] [ptr @writes, ptr @nothing]
@object = internal constant ptr @vtable
@kept = global ptr @apply_taken

declare void @unknown(ptr)

define void @nothing(ptr %p) {
  ret void
}

define void @writes(ptr %p) {
  store i8 0, ptr %p
  ret void
}

define void @keeps(ptr %p) {
  store ptr %p, ptr @kept
  ret void
}

define void @configure(i1 %c, ptr %f, i64 %n) {
  %choice = select i1 %c, ptr @writes, ptr @nothing
  store ptr %choice, ptr @private
  store ptr %f, ptr @settable
  call void @unknown(ptr @lent)
  store i64 %n, ptr @overwritten
  store i64 %n, ptr @fields
  %entry = getelementptr inbounds ptr, ptr @table, i64 %n
  store ptr @writes, ptr %entry
  store ptr @by_itself, ptr @itself
  ret void
}

define void @by_private(ptr %p) {
  %f = load ptr, ptr @private
  call void %f(ptr %p)
  ret void
}

define void @above_private(ptr %p) {
  call void @by_private(ptr %p)
  ret void
}

define void @by_public(ptr %p) {
  %f = load ptr, ptr @public
  call void %f(ptr %p)
  ret void
}

define void @by_settable(ptr %p) {
  %f = load ptr, ptr @settable
  call void %f(ptr %p)
  ret void
}

define void @by_lent(ptr %p) {
  %f = load ptr, ptr @lent
  call void %f(ptr %p)
  ret void
}

define void @by_overwritten(ptr %p) {
  %f = load ptr, ptr @overwritten
  call void %f(ptr %p)
  ret void
}

define void @by_field(ptr %p) {
  %f = load ptr, ptr getelementptr inbounds (i8, ptr @fields, i64 8)
  call void %f(ptr %p)
  ret void
}

define void @by_table(ptr %p) {
  %f = load ptr, ptr @table
  call void %f(ptr %p)
  ret void
}

define void @by_itself(ptr %p) {
  %f = load ptr, ptr @itself
  call void %f(ptr %p)
  ret void
}

define void @by_ops(ptr %p, ptr %o) {
  %vtable = load ptr, ptr @ops
  %entry = getelementptr inbounds ptr, ptr %vtable, i64 1
  %f = load ptr, ptr %entry
  call void %f(ptr %p)
  ret void
}

define void @by_constant_object(ptr %p, ptr %o) {
  %vtable = load ptr, ptr @object
  %entry = getelementptr inbounds ptr, ptr %vtable, i64 1
  %f = load ptr, ptr %entry
  call void %f(ptr %p)
  ret void
}

define void @by_new_object(ptr %p, ptr %o) {
  store ptr @vtable, ptr %o
  %vtable = load ptr, ptr %o
  %entry = getelementptr inbounds ptr, ptr %vtable, i64 1
  %f = load ptr, ptr %entry
  call void %f(ptr %p)
  ret void
}

define void @by_changed_object(ptr %p, ptr %o) {
  store ptr @vtable, ptr %o
  call void @unknown(ptr %o)
  %vtable = load ptr, ptr %o
  %entry = getelementptr inbounds ptr, ptr %vtable, i64 1
  %f = load ptr, ptr %entry
  call void %f(ptr %p)
  ret void
}

define internal void @apply(ptr %f, ptr %p) {
  call void %f(ptr %p)
  ret void
}

define internal void @apply_anything(ptr %f, ptr %p) {
  call void %f(ptr %p)
  ret void
}

define void @apply_public(ptr %f, ptr %p) {
  call void %f(ptr %p)
  ret void
}

define internal void @apply_taken(ptr %f, ptr %p) {
  call void %f(ptr %p)
  ret void
}

define internal void @apply_then_swap(ptr %f, ptr %p) {
  call void %f(ptr %p)
  call void @apply_then_swap(ptr @keeps, ptr %p)
  ret void
}

define void @applies(ptr %p) {
  call void @apply(ptr @nothing, ptr %p)
  call void @apply(ptr @writes, ptr %p)
  ret void
}

define void @others(ptr %f, ptr %p) {
  call void @apply_anything(ptr @nothing, ptr %p)
  call void @apply_anything(ptr %f, ptr %p)
  call void @apply_public(ptr @nothing, ptr %p)
  call void @apply_taken(ptr @nothing, ptr %p)
  call void @apply_then_swap(ptr @nothing, ptr %p)
  ret void
}
