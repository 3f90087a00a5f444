__kernel void assembly(__global int *out) { __asm__ volatile("nop"); }
