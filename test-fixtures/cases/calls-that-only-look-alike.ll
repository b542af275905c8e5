; A read under `writeonly` gives poison, and a weak exchange may fail for no reason.
; DIFFERENT: @argument %a %b
; DIFFERENT: @location %a %b
; DIFFERENT: @tries %a %b
; DIFFERENT: @restores %a %b

define i32 @read(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @argument(ptr %p) {
  %a = call i32 @read(ptr writeonly %p)
  %b = call i32 @read(ptr %p)
  ret i32 %b
}

define i32 @location(ptr %p) {
  %a = call i32 @read(ptr %p) memory(write)
  %b = call i32 @read(ptr %p)
  ret i32 %b
}

define i1 @try() {
  %slot = alloca i32
  store i32 0, ptr %slot
  %pair = cmpxchg weak ptr %slot, i32 0, i32 1 monotonic monotonic
  %done = extractvalue { i32, i1 } %pair, 1
  ret i1 %done
}

define i1 @tries() {
  %a = call i1 @try()
  %b = call i1 @try()
  %differ = xor i1 %a, %b
  ret i1 %differ
}

declare void @fill(ptr captures(none))

define i32 @restores(i32 %n) {
  %top = call ptr @llvm.stacksave.p0()
  %array = alloca i32, i32 %n
  call void @fill(ptr %array)
  %a = load i32, ptr %array
  call void @llvm.stackrestore.p0(ptr %top)
  %b = load i32, ptr %array
  ret i32 %b
}
