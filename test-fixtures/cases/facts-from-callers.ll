; A local function's parameter is non-null if every call passes a non-null
; pointer. One other call, or an address that is taken, leaves nothing.
; HOLDS: @always_given_slots %p nonnull
; HOLDS: @always_given_slots %p dereferenceable
; HOLDS: @always_given_slots ret nonnull
; HOLDS: @handed_on %p nonnull
; HOLDS: @after_a_test %p nonnull
; NEVER: @once_given_anything %p nonnull
; NEVER: @address_is_taken %p nonnull
; NEVER: @visible %p nonnull
; HOLDS: @below_norecurse norecurse
; NEVER: @below_anything norecurse

@hook = global ptr @address_is_taken

declare void @outside()

define internal ptr @always_given_slots(ptr %p) {
  call void @handed_on(ptr %p)
  ret ptr %p
}

define internal void @handed_on(ptr %p) {
  ret void
}

define internal void @after_a_test(ptr %p) {
  ret void
}

define internal void @once_given_anything(ptr %p) {
  ret void
}

define internal void @address_is_taken(ptr %p) {
  ret void
}

define void @visible(ptr %p) {
  ret void
}

define internal void @below_norecurse() {
  call void @outside()
  ret void
}

define internal void @below_anything() {
  call void @outside()
  ret void
}

define void @main(ptr %any) norecurse {
entry:
  %slot = alloca i32
  %same = call ptr @always_given_slots(ptr %slot)
  call void @once_given_anything(ptr %slot)
  call void @once_given_anything(ptr %any)
  call void @address_is_taken(ptr %slot)
  call void @visible(ptr %slot)
  call void @below_norecurse()
  call void @below_anything()
  %given = icmp ne ptr %any, null
  br i1 %given, label %pass, label %done
pass:
  call void @after_a_test(ptr %any)
  br label %done
done:
  ret void
}

define void @other_root() {
  call void @below_anything()
  ret void
}

; A call through a wrapper is a call too.
; NEVER: @behind_a_wrapper %p nonnull
define internal void @behind_a_wrapper(ptr %p) {
  ret void
}

define void @wraps() {
  call void @behind_a_wrapper(ptr @hook)
  call void dso_local_equivalent @behind_a_wrapper(ptr null)
  ret void
}
