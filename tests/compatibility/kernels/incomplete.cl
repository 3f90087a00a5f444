// The other kernels of this source can be counted, but no driver can build it to time them.
int missing(void);
__kernel void incomplete(__global int *out) { *out = missing(); }
