// A histogram of bytes. Each work-group counts in local memory, where atomics are cheap, and adds
// its bins to the global ones once.
#define BINS 256

__kernel void histogram(__global const uchar *bytes, __global uint *bins, uint n)
{
    __local uint own[BINS];
    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        own[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint i = get_global_id(0);
    if (i < n)
        atomic_inc(&own[bytes[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        if (own[bin] > 0)
            atomic_add(&bins[bin], own[bin]);
}
