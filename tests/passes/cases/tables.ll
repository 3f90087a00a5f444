; A row per block, with what one run of it adds.
target triple = "spir64"
declare float @_Z4sqrtf(float)
declare <4 x float> @llvm.fmuladd.v4f32(<4 x float>, <4 x float>, <4 x float>)

; RUN arithmetic tables
; CHECK row: arithmetic bytes.global_read=16 flops=4 br=1 fmul=1 icmp=1 load global=1
; CHECK row: arithmetic bytes.local_written=16 calls.llvm.fmuladd=1 flops=8 br=1 call=1 store local=1
; CHECK row: arithmetic ret=1
define spir_kernel void @arithmetic(ptr addrspace(1) %a, ptr addrspace(3) %t, i32 %n) {
entry:
  %x = load <4 x float>, ptr addrspace(1) %a
  %square = fmul <4 x float> %x, %x
  %positive = icmp sgt i32 %n, 0
  br i1 %positive, label %then, label %end
then:
  %fused = call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %x, <4 x float> %x, <4 x float> %square)
  store <4 x float> %fused, ptr addrspace(3) %t
  br label %end
end:
  ret void
}

define i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}

; A function has its rows once, however often it is inlined.
; RUN calls tables
; CHECK row: calls bytes.global_written=4 calls.twice=2 call=2 ret=1 store global=1
; CHECK row: twice add=1 ret=1 integer_ops=1
define spir_kernel void @calls(ptr addrspace(1) %a, i32 %n) {
  %double = call i32 @twice(i32 %n)
  %fourfold = call i32 @twice(i32 %double)
  store i32 %fourfold, ptr addrspace(1) %a
  ret void
}
