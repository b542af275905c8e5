; Code behind a constant branch, after a call that cannot return, or in the pad
; of a call that cannot unwind does not count. A branch on undef goes both ways.
; HOLDS: @constant_branch %p no-capture-provenance
; HOLDS: @after_exit %p no-capture-provenance
; HOLDS: @after_exit noreturn
; HOLDS: @quiet_invoke nounwind
; HOLDS: @quiet_invoke %p no-capture-provenance
; NEVER: @typed_catch nounwind
; HOLDS: @catch_all nounwind
; NEVER: @undefined_branch %p no-capture-provenance
; NEVER: @second_entry %p no-capture-provenance

@sink = global ptr null
@type = external constant ptr

declare void @stop() noreturn
declare void @calm() nounwind
declare void @throws()
declare i32 @__gxx_personality_v0(...)

define i1 @never() {
  ret i1 false
}

define void @constant_branch(ptr %p) {
entry:
  %c = call i1 @never()
  br i1 %c, label %leak, label %done
leak:
  store ptr %p, ptr @sink
  br label %done
done:
  ret void
}

define void @after_exit(ptr %p) {
  call void @stop()
  store ptr %p, ptr @sink
  ret void
}

define void @quiet_invoke(ptr %p) personality ptr @__gxx_personality_v0 {
entry:
  invoke void @calm() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  store ptr %p, ptr @sink
  resume { ptr, i32 } %e
done:
  ret void
}

define void @typed_catch() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @throws() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr @type
  br label %done
done:
  ret void
}

define void @catch_all() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @throws() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

define void @undefined_branch(ptr %p) {
entry:
  br i1 undef, label %leak, label %done
leak:
  store ptr %p, ptr @sink
  br label %done
done:
  ret void
}

define void @second_entry(ptr %p, i1 %c) {
entry:
  br i1 false, label %left, label %right
left:
  br label %join
right:
  br i1 %c, label %left, label %join
join:
  %leaks = phi i1 [ true, %left ], [ false, %right ]
  br i1 %leaks, label %leak, label %right
leak:
  store ptr %p, ptr @sink
  ret void
}
