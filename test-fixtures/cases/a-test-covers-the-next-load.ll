; A field that was tested is not null when it is loaded again, unless something may have written it.
; HOLDS: @tested ret nonnull
; HOLDS: @nested ret nonnull
; NEVER: @overwritten ret nonnull
; NEVER: @moved_on ret nonnull
; NEVER: @called ret nonnull
; NEVER: @shared ret nonnull

@fallback = global i8 0

declare void @unknown()

define ptr @tested(ptr %object) {
  %first = load ptr, ptr %object
  %is_null = icmp eq ptr %first, null
  br i1 %is_null, label %no, label %yes
yes:
  %count = getelementptr inbounds i8, ptr %object, i64 8
  store i64 0, ptr %count
  %again = load ptr, ptr %object
  ret ptr %again
no:
  ret ptr @fallback
}

define ptr @nested(ptr %object) {
  %inner = load ptr, ptr %object
  %first = load ptr, ptr %inner
  %is_null = icmp eq ptr %first, null
  br i1 %is_null, label %no, label %yes
yes:
  %inner_again = load ptr, ptr %object
  %again = load ptr, ptr %inner_again
  ret ptr %again
no:
  ret ptr @fallback
}

define ptr @overwritten(ptr %object, ptr %other) {
  %first = load ptr, ptr %object
  %is_null = icmp eq ptr %first, null
  br i1 %is_null, label %no, label %yes
yes:
  store ptr null, ptr %other
  %again = load ptr, ptr %object
  ret ptr %again
no:
  ret ptr @fallback
}

define ptr @moved_on(ptr %object, ptr %next) {
  %inner = load ptr, ptr %object
  store ptr %next, ptr %object
  %first = load ptr, ptr %inner
  %is_null = icmp eq ptr %first, null
  br i1 %is_null, label %no, label %yes
yes:
  %inner_again = load ptr, ptr %object
  %again = load ptr, ptr %inner_again
  ret ptr %again
no:
  ret ptr @fallback
}

define ptr @called(ptr %object) {
  %first = load ptr, ptr %object
  %is_null = icmp eq ptr %first, null
  br i1 %is_null, label %no, label %yes
yes:
  call void @unknown()
  %again = load ptr, ptr %object
  ret ptr %again
no:
  ret ptr @fallback
}

define ptr @shared(ptr %object) {
  %first = load atomic ptr, ptr %object monotonic, align 8
  %is_null = icmp eq ptr %first, null
  br i1 %is_null, label %no, label %yes
yes:
  %again = load atomic ptr, ptr %object monotonic, align 8
  ret ptr %again
no:
  ret ptr @fallback
}
