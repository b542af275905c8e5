; Null need not stay null, an unsupported cast gives poison, and a collector may move an unstable pointer.
; NEVER: @from_null ret noalias
; MAY-BE: @unsupported %frozen 8
; DIFFERENT: @moved %before %after
; DIFFERENT: @moved %letter.before %letter.after
; DIFFERENT: @moved %call.before %call.after
; SAME: @moved %stable.before %stable.after
target datalayout = "e-ni:1-pu2:64:64"
declare void @collect()

define ptr addrspace(3) @from_null() {
  %p = addrspacecast ptr null to ptr addrspace(3)
  ret ptr addrspace(3) %p
}

define i64 @unsupported(ptr addrspace(3) noundef %p) {
  %cast = addrspacecast ptr addrspace(3) %p to ptr addrspace(5)
  %address = ptrtoint ptr addrspace(5) %cast to i64
  %low = and i64 %address, 7
  %frozen = freeze i64 %low
  ret i64 %frozen
}

define i64 @address(ptr addrspace(1) %p) {
  %address = ptrtoint ptr addrspace(1) %p to i64
  ret i64 %address
}

define void @moved(ptr addrspace(1) %p, ptr addrspace(2) %q, ptr addrspace(3) %r) {
  %before = ptrtoint ptr addrspace(1) %p to i64
  %letter.before = ptrtoint ptr addrspace(2) %q to i64
  %stable.before = ptrtoint ptr addrspace(3) %r to i64
  %call.before = call i64 @address(ptr addrspace(1) %p)
  call void @collect()
  %after = ptrtoint ptr addrspace(1) %p to i64
  %letter.after = ptrtoint ptr addrspace(2) %q to i64
  %stable.after = ptrtoint ptr addrspace(3) %r to i64
  %call.after = call i64 @address(ptr addrspace(1) %p)
  ret void
}
