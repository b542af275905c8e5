; A call gets the answer for its own arguments, and a function the answer for any.
target triple = "x86_64-unknown-linux-gnu"

declare void @abort()
declare void @free(ptr)

; EFFECTS: @check never never may
define internal void @check(i64 %index, i64 %length) {
  %inside = icmp ult i64 %index, %length
  br i1 %inside, label %done, label %stop
stop:
  call void @abort()
  unreachable
done:
  ret void
}

; EFFECTS: @last_of_four never never never
define void @last_of_four() {
  call void @check(i64 3, i64 4)
  ret void
}

; EFFECTS: @past_the_end never never may
define void @past_the_end() {
  call void @check(i64 4, i64 4)
  ret void
}

define { i64, i64 } @next(ptr %range) {
  %last = getelementptr inbounds i8, ptr %range, i64 8
  %start = load i64, ptr %range
  %end = load i64, ptr %last
  %more = icmp ult i64 %start, %end
  br i1 %more, label %some, label %done
some:
  %stepped = add nuw i64 %start, 1
  store i64 %stepped, ptr %range
  br label %done
done:
  %tag = phi i64 [ 0, %0 ], [ 1, %some ]
  %item = phi i64 [ undef, %0 ], [ %start, %some ]
  %half = insertvalue { i64, i64 } poison, i64 %tag, 0
  %whole = insertvalue { i64, i64 } %half, i64 %item, 1
  ret { i64, i64 } %whole
}

; EFFECTS: @each_fourth never never may
define void @each_fourth(i64 %length, i64 %lane) {
  %range = alloca [16 x i8]
  %last = getelementptr inbounds i8, ptr %range, i64 8
  %count = udiv i64 %length, 4
  store i64 0, ptr %range
  store i64 %count, ptr %last
  br label %header
header:
  %option = call { i64, i64 } @next(ptr %range)
  %tag = extractvalue { i64, i64 } %option, 0
  %is_some = trunc nuw i64 %tag to i1
  br i1 %is_some, label %body, label %done
body:
  %item = extractvalue { i64, i64 } %option, 1
  %scaled = mul i64 4, %item
  %index = add i64 %scaled, %lane
  call void @check(i64 %index, i64 %length)
  br label %header
done:
  ret void
}

; EFFECTS: @alphas never never never
define void @alphas(i64 %length) {
  call void @each_fourth(i64 %length, i64 3)
  ret void
}

; EFFECTS: @one_too_far never never may
define void @one_too_far(i64 %length) {
  call void @each_fourth(i64 %length, i64 4)
  ret void
}

define void @idle(ptr %p) {
  ret void
}

; EFFECTS: @apply may unknown unknown
define void @apply(ptr %action, ptr %p) {
  call void %action(ptr %p)
  ret void
}

; EFFECTS: @applies_idle never never never
define void @applies_idle(ptr %p) {
  call void @apply(ptr @idle, ptr %p)
  ret void
}

; EFFECTS: @applies_free may never never
define void @applies_free(ptr %p) {
  call void @apply(ptr @free, ptr %p)
  ret void
}

define void @repeat(ptr %action, i32 %count) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %count
  br i1 %more, label %body, label %done
body:
  call void %action(ptr null)
  %next = add i32 %i, 1
  br label %header
done:
  ret void
}

; EFFECTS: @repeats_idle never never never
define void @repeats_idle(i32 %count) {
  call void @repeat(ptr @idle, i32 %count)
  ret void
}

; The call graph does not show this cycle.
; EFFECTS: @applies_itself never never never
define void @applies_itself(ptr %p) {
  call void @apply(ptr @applies_itself, ptr %p)
  ret void
}

@vtable = constant { [3 x ptr] } { [3 x ptr] [ptr null, ptr @idle, ptr @free] }

define void @construct(ptr %object) {
  store ptr getelementptr inbounds inrange(-8, 16) (i8, ptr @vtable, i64 8), ptr %object
  ret void
}

; EFFECTS: @virtual_call never never never
define void @virtual_call() {
  %object = alloca ptr
  call void @construct(ptr %object)
  %table = load ptr, ptr %object
  %method = load ptr, ptr %table
  call void %method(ptr null)
  ret void
}

; EFFECTS: @other_virtual_call may never never
define void @other_virtual_call() {
  %object = alloca ptr
  call void @construct(ptr %object)
  %table = load ptr, ptr %object
  %entry = getelementptr inbounds i8, ptr %table, i64 8
  %method = load ptr, ptr %entry
  call void %method(ptr null)
  ret void
}
