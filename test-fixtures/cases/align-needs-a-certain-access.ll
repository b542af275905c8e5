; An access shows an alignment only if it is certain to run, and only as much as its offset keeps.
; HOLDS: @two_steps %p align-8
; HOLDS: @indexed %p align-4
; NEVER: @indexed %p align-8
; NEVER: @byte_index %p align-2
; HOLDS: @either %p align-4
; NEVER: @either %p align-8
; HOLDS: @unless_null %p align-8
; NEVER: @after_exit %p align-2
; NEVER: @probe %p align-2
; NEVER: @poisoned %p align-2
; HOLDS: @required %p align-8
; HOLDS: @cleared %p align-8
; NEVER: @cleared %q align-2
; NEVER: @copy %p align-2
; NEVER: @referenced %p align-8
; HOLDS: @entry_of ret align-4
; NEVER: @entry_of ret align-8
; NEVER: @left_to_target ret align-2
; NEVER: @code ret align-2
; NEVER: @walk ret align-8
; HOLDS: @local %p align-4
; NEVER: @local %p align-8
; NEVER: @maybe_undef %p align-2

@table = global [4 x i32] zeroinitializer, align 16
@plain = global i64 0 ; , align 8

declare void @may_exit()
declare void @take(ptr) nounwind willreturn
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @two_steps(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 4
  %b = getelementptr i8, ptr %a, i64 4
  store i64 0, ptr %b, align 8
  ret void
}

define void @indexed(ptr %p, i64 %i) {
  %at = getelementptr i32, ptr %p, i64 %i
  store i64 0, ptr %at, align 8
  ret void
}

define void @byte_index(ptr %p, i64 %i) {
  %at = getelementptr i8, ptr %p, i64 %i
  store i64 0, ptr %at, align 8
  ret void
}

define void @either(ptr %p, i1 %wide) {
  br i1 %wide, label %long, label %short
long:
  store i64 0, ptr %p, align 8
  ret void
short:
  store i32 0, ptr %p, align 4
  ret void
}

define void @unless_null(ptr %p) {
  %none = icmp eq ptr %p, null
  br i1 %none, label %done, label %write
write:
  store i64 0, ptr %p, align 8
  br label %done
done:
  ret void
}

define void @after_exit(ptr %p) {
  call void @may_exit()
  store i64 0, ptr %p, align 8
  ret void
}

define void @probe(ptr %p) {
  store volatile i64 0, ptr %p, align 8
  ret void
}

define void @poisoned(ptr %p) {
  call void @take(ptr align 8 %p)
  ret void
}

define void @required(ptr %p) {
  call void @take(ptr noundef align 8 %p)
  ret void
}

define void @cleared(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 8, i1 false)
  call void @llvm.memset.p0.i64(ptr align 8 %q, i8 0, i64 0, i1 false)
  ret void
}

define i64 @copy(ptr byval(i64) %p) {
  %v = load i64, ptr %p, align 8
  ret i64 %v
}

define i64 @referenced(ptr byref(i64) align 4 %p) {
  %v = load i64, ptr %p, align 8
  ret i64 %v
}

define ptr @entry_of(i64 %i) {
  %at = getelementptr i32, ptr @table, i64 %i
  ret ptr %at
}

define ptr @left_to_target() {
  ret ptr @plain
}

define ptr @code() align 16 {
  ret ptr @code
}

define ptr @walk(i1 %again) {
entry:
  br label %loop
loop:
  %at = phi ptr [ @table, %entry ], [ %next, %loop ]
  %next = getelementptr i8, ptr %at, i64 4
  br i1 %again, label %loop, label %done
done:
  ret ptr %at
}

define internal void @local(ptr %p) {
  ret void
}

define internal void @maybe_undef(ptr %p) {
  ret void
}

define void @caller() {
  %slot = alloca i32, align 4
  call void @local(ptr @table)
  call void @local(ptr %slot)
  call void @maybe_undef(ptr @table)
  call void @maybe_undef(ptr undef)
  ret void
}
