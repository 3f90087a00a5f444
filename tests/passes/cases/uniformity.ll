; Which values, and which blocks (with a colon), can differ.
target triple = "spir64"
declare i64 @_Z12get_local_idj(i32)
declare i64 @_Z12get_group_idj(i32)

; RUN ids until=usage
; CHECK varies-among-items: item first arm: joined
; CHECK varies-among-groups: group scaled
define spir_kernel void @ids(i64 %n) {
entry:
  %item = call i64 @_Z12get_local_idj(i32 0)
  %group = call i64 @_Z12get_group_idj(i32 0)
  %scaled = mul i64 %group, %n
  %same = add i64 %n, 1
  %first = icmp eq i64 %item, 0
  br i1 %first, label %arm, label %end
arm:
  br label %end
end:
  %joined = phi i64 [1, %arm], [2, %entry]
  ret void
}

; All work-items read the same word, which may have changed by the time of the next group.
; RUN loads until=usage
; CHECK varies-among-items: item address own
; CHECK varies-among-groups: shared own
define spir_kernel void @loads(ptr addrspace(1) %a) {
  %item = call i64 @_Z12get_local_idj(i32 0)
  %shared = load i32, ptr addrspace(1) %a
  %address = getelementptr i32, ptr addrspace(1) %a, i64 %item
  %own = load i32, ptr addrspace(1) %address
  ret void
}
