target triple = "spir64"
declare i64 @_Z13get_global_idj(i32)

; RUN bounded guards until=specialise global=64 local=16 n=64
; CHECK blocks: entry inside end
; CHECK exact: next
; CHECK exact: product
; RUN bounded guards until=specialise global=64 local=16 n=63
; CHECK blocks: entry inside outside end
; RUN bounded guards until=specialise global=64 local=16 offset=64 n=64
; CHECK blocks: entry outside end

; 65 * 2^25 is more than an int holds.
; RUN bounded guards until=specialise global=64 local=16 offset=2 n=66
; CHECK exact: next
define spir_kernel void @bounded(i32 %n) {
entry:
  %wide = call i64 @_Z13get_global_idj(i32 0)
  %id = trunc i64 %wide to i32
  %fits = icmp slt i32 %id, %n
  br i1 %fits, label %inside, label %outside
inside:
  %next = add i32 %id, 1
  %product = mul nsw i32 %id, 33554432
  br label %end
outside:
  br label %end
end:
  ret void
}
