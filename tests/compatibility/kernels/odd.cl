__kernel void idle(__global int *out) {}

__kernel void racing(__global int *next, __global int *out) { out[get_global_id(0)] = atomic_inc(next); }
