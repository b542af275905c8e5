; `@leaf` gets the address of a copy, which in this address space may be null.
; NEVER: @leaf %p nonnull

target datalayout = "A5"
define internal i1 @leaf(ptr addrspace(5) %p) {
  %c = icmp eq ptr addrspace(5) %p, null
  ret i1 %c
}
define internal i1 @mid(ptr addrspace(5) byval(i32) %p) {
  %c = call i1 @leaf(ptr addrspace(5) %p)
  ret i1 %c
}
define i1 @top(ptr addrspace(5) nonnull %p) {
  %c = call i1 @mid(ptr addrspace(5) byval(i32) %p)
  ret i1 %c
}
