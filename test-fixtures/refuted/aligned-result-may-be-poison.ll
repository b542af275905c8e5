; Refuted: @caller: dereferenceable at instruction 0. The call's `align` can make poison of the result.
@variable = global i64 0, align 8

define ptr @address() {
  ret ptr @variable
}

define void @caller() {
  %p = call align 16 ptr @address()
  ret void
}
