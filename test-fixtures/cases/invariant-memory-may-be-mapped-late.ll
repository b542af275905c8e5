; An invariant load speaks only of the time when its memory can be read. `@map` may make it readable, holding `%slot`.

declare void @map(ptr, ptr)

; MAY-BE: @f %v 2
define i32 @f(ptr %page) {
  %slot = alloca i32
  call void @map(ptr %page, ptr %slot)
  %q = load ptr, ptr %page, !invariant.load !{}
  store i32 1, ptr %slot
  store i32 2, ptr %q
  %v = load i32, ptr %slot
  ret i32 %v
}
