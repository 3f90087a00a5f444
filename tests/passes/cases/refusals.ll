target triple = "spir64"
declare void @missing()

define void @again() {
  call void @again()
  ret void
}

; RUN recursive counters
; CHECK error: compile-error: *'again' calls itself*
define spir_kernel void @recursive() {
  call void @again()
  ret void
}

; RUN undefined counters
; CHECK error: compile-error: *'missing' is declared but never defined*
define spir_kernel void @undefined() {
  call void @missing()
  ret void
}

; RUN assembly counters
; CHECK error: unsupported: *inline assembly cannot be counted
define spir_kernel void @assembly() {
  call void asm "nop", ""()
  ret void
}

; RUN endless counters global=64 local=16
; CHECK error: unsupported: a work-item may never get to add its counts up
; RUN endless counters fuel
; CHECK site: loop
define spir_kernel void @endless() {
entry:
  br label %loop
loop:
  br label %loop
}
