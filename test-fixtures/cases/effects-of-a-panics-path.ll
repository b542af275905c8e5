; What can only end in a panic counts as the panic alone. A path that may end in another way, or not at all, does not.
target triple = "x86_64-unknown-linux-gnu"

declare void @abort()
declare i32 @puts(ptr)
declare void @free(ptr)
declare void @_exit(i32)
declare void @serve()
declare void @__cxa_rethrow()
declare ptr @__cxa_begin_catch(ptr)
declare i32 @__gxx_personality_v0(...)

; EFFECTS: @complains never never may
define void @complains(ptr %text) {
  %n = call i32 @puts(ptr %text)
  call void @abort()
  unreachable
}

; EFFECTS: @complains_first may may may
define void @complains_first(ptr %text, i1 %bad) {
  %n = call i32 @puts(ptr %text)
  br i1 %bad, label %stop, label %done
stop:
  call void @abort()
  unreachable
done:
  ret void
}

; EFFECTS: @may_never_come_back unknown unknown may
define void @may_never_come_back() {
  call void @serve()
  call void @abort()
  unreachable
}

define void @may_exit(i1 %now) {
  br i1 %now, label %stop, label %done
stop:
  call void @_exit(i32 0)
  unreachable
done:
  ret void
}

; EFFECTS: @may_exit_first may may may
define void @may_exit_first(ptr %p, i1 %now) {
  call void @free(ptr %p)
  call void @may_exit(i1 %now)
  call void @abort()
  unreachable
}

; EFFECTS: @may_run_for_ever may never may
define void @may_run_for_ever(ptr %p, i1 %bad) {
  br label %again
again:
  call void @free(ptr null)
  br i1 %bad, label %stop, label %again
stop:
  call void @abort()
  unreachable
}

define void @serves(ptr %flag) {
  br label %again
again:
  call void @free(ptr null)
  %more = load i1, ptr %flag
  br i1 %more, label %again, label %done
done:
  ret void
}

; EFFECTS: @serves_until_it_fails may never may
define void @serves_until_it_fails(ptr %flag) {
  call void @serves(ptr %flag)
  call void @abort()
  unreachable
}

define void @may_throw(i1 %bad) {
  br i1 %bad, label %stop, label %done
stop:
  call void @__cxa_rethrow()
  unreachable
done:
  ret void
}

; EFFECTS: @cleans_up never never may
define void @cleans_up(ptr %p, i1 %bad) personality ptr @__gxx_personality_v0 {
  invoke void @may_throw(i1 %bad) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @free(ptr %p)
  resume { ptr, i32 } %e
done:
  ret void
}

; EFFECTS: @recovers may never may
define void @recovers(ptr %p, i1 %bad) personality ptr @__gxx_personality_v0 {
  invoke void @may_throw(i1 %bad) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %caught = call ptr @__cxa_begin_catch(ptr null)
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

; The abort is reached only by a panic that cannot start.
; EFFECTS: @guards_nothing never never never
define void @guards_nothing() personality ptr @__gxx_personality_v0 {
  invoke void @may_throw(i1 false) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } filter [0 x ptr] zeroinitializer
  call void @abort()
  unreachable
done:
  ret void
}

; Rust marks no handler, so this loop comes after the panic has been stopped.
; EFFECTS: @retries may never may
define void @retries(ptr %p, i1 %bad) personality ptr @rust_eh_personality {
  invoke void @may_throw(i1 %bad) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %again
again:
  %next = load ptr, ptr %p
  call void @free(ptr %next)
  %is_last = icmp eq ptr %next, null
  br i1 %is_last, label %stop, label %again
stop:
  call void @abort()
  unreachable
done:
  ret void
}

declare i32 @rust_eh_personality(...)
