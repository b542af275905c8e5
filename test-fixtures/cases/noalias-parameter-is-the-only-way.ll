; A local function's parameter is `noalias` only if no call leaves another way to its object.
; HOLDS: @apart %a unaliased
; HOLDS: @apart %b unaliased
; HOLDS: @handed_on %p unaliased
; HOLDS: @in_loop %p unaliased
; HOLDS: @published_later %p unaliased
; NEVER: @keeps_in_loop %p unaliased
; NEVER: @published %p unaliased
; NEVER: @overlapping %a unaliased
; NEVER: @global %p unaliased
; NEVER: @through_holder %p unaliased
; NEVER: @from_anyone %p unaliased
; NEVER: @returned_earlier %p unaliased
; NEVER: @exported %p unaliased

@kept = global ptr null
@cell = global i32 0

declare ptr @malloc(i64)

define internal void @apart(ptr %a, ptr %b) {
  store i32 1, ptr %b
  call void @handed_on(ptr %a)
  ret void
}

define internal void @handed_on(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define internal void @in_loop(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define internal void @keeps_in_loop(ptr %p) {
  %old = load ptr, ptr @kept
  store i32 1, ptr %old
  store i32 2, ptr %p
  store ptr %p, ptr @kept
  ret void
}

define internal void @published(ptr %p) {
  %same = load ptr, ptr @kept
  store i32 1, ptr %same
  store i32 2, ptr %p
  ret void
}

define internal void @published_later(ptr %p) {
  store i32 2, ptr %p
  ret void
}

define internal void @overlapping(ptr %a, ptr %b) {
  store i32 1, ptr %a
  store i8 2, ptr %b
  ret void
}

define internal void @global(ptr %p) {
  store i32 1, ptr @cell
  store i32 2, ptr %p
  ret void
}

define internal void @through_holder(ptr %p, ptr %holder) {
  %same = load ptr, ptr %holder
  store i32 1, ptr %same
  store i32 2, ptr %p
  ret void
}

define internal void @from_anyone(ptr %p) {
  store i32 1, ptr @cell
  store i32 2, ptr %p
  ret void
}

define internal ptr @returned_earlier(ptr %p, ptr %q) {
  store i32 1, ptr %q
  store i32 2, ptr %p
  ret ptr %p
}

define void @exported(ptr %p) {
  store i32 2, ptr %p
  ret void
}

define void @caller(ptr %any, i1 %c) {
entry:
  %a = alloca i32
  %b = alloca i32
  %d = alloca i32
  %e = alloca i32
  %f = alloca i32
  %g = alloca i32
  %j = alloca i32
  %holder = alloca ptr
  %fresh = call ptr @malloc(i64 4)
  call void @apart(ptr %a, ptr %fresh)
  call void @published_later(ptr %b)
  store ptr %b, ptr @kept
  store ptr %d, ptr @kept
  call void @published(ptr %d)
  %inside = getelementptr i8, ptr %e, i64 1
  %either = select i1 %c, ptr %inside, ptr %any
  call void @overlapping(ptr %e, ptr %either)
  call void @global(ptr @cell)
  store ptr %f, ptr %holder
  call void @through_holder(ptr %f, ptr %holder)
  call void @from_anyone(ptr %any)
  %back = call ptr @returned_earlier(ptr %g, ptr @cell)
  call ptr @returned_earlier(ptr %g, ptr %back)
  call void @exported(ptr %j)
  ret void
}

define void @looping(i1 %again) {
entry:
  %h = alloca i32
  %i = alloca i32
  br label %loop
loop:
  call void @in_loop(ptr %h)
  call void @keeps_in_loop(ptr %i)
  br i1 %again, label %loop, label %done
done:
  ret void
}
