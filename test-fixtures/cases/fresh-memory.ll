; A noalias result is fresh and has not escaped. Freeing what the call itself
; allocated is nofree. An access proves nothing if the function may stop first.
; HOLDS: @make ret noalias
; NEVER: @make ret nonnull
; HOLDS: @make_or_die ret nonnull
; NEVER: @make_and_keep ret noalias
; NEVER: @make_or_reuse ret noalias
; HOLDS: @scratch nofree
; NEVER: @scratch_or_given nofree
; NEVER: @scratch_or_given %p nofree
; HOLDS: @on_both_paths %p nonnull
; HOLDS: @on_both_paths %p dereferenceable
; NEVER: @on_one_path %p nonnull
; NEVER: @after_a_call %p nonnull
; HOLDS: @then_freed %p nonnull
; NEVER: @then_freed %p dereferenceable

@last = global ptr null

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @abort()
declare void @may_exit() nounwind

define ptr @make() {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}

define ptr @make_or_die() {
entry:
  %p = call ptr @make()
  %failed = icmp eq ptr %p, null
  br i1 %failed, label %die, label %done
die:
  call void @abort()
  br label %done
done:
  ret ptr %p
}

define ptr @make_and_keep() {
  %p = call ptr @make()
  store ptr %p, ptr @last
  ret ptr %p
}

define ptr @make_or_reuse(ptr %old, i1 %c) {
  %new = call ptr @make()
  %p = select i1 %c, ptr %new, ptr %old
  ret ptr %p
}

define void @scratch() {
  %p = call ptr @make()
  call void @free(ptr %p)
  ret void
}

define void @scratch_or_given(ptr %p, i1 %c) {
  %either = call ptr @make_or_reuse(ptr %p, i1 %c)
  call void @free(ptr %either)
  ret void
}

define void @on_both_paths(ptr %p, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  store i8 0, ptr %p
  ret void
right:
  store i32 0, ptr %p
  ret void
}

define void @on_one_path(ptr %p, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  store i8 0, ptr %p
  ret void
right:
  ret void
}

define void @after_a_call(ptr %p) {
  call void @may_exit()
  store i8 0, ptr %p
  ret void
}

define void @then_freed(ptr %p) {
  store i8 0, ptr %p
  call void @free(ptr %p)
  ret void
}
