// Vector addition: one element per work-item, and one flop for every twelve bytes moved.
// Kernels like this run as fast as memory does.
__kernel void vecadd(__global const float *a, __global const float *b, __global float *c, int n)
{
    int i = get_global_id(0);
    if (i < n)
        c[i] = a[i] + b[i];
}
