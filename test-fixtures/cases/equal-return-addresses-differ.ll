; Two calls of one function have two return addresses.
; DIFFERENT: @twice %first %second

declare ptr @llvm.returnaddress(i32)

define ptr @where() noinline {
  %r = call ptr @llvm.returnaddress(i32 0)
  ret ptr %r
}

define i1 @twice() {
  %first = call ptr @where()
  %second = call ptr @where()
  %same = icmp eq ptr %first, %second
  ret i1 %same
}
