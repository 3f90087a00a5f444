// Two ways to count how often each byte occurs.
#define BINS 256

// Launch n work-items.
__kernel void global_bins(__global const uchar *bytes, __global uint *bins, uint n)
{
    if (get_global_id(0) < n)
        atomic_inc(&bins[bytes[get_global_id(0)]]);
}

// Launch work-groups of BINS. With fewer work-items than n, each counts several bytes.
__kernel __attribute__((reqd_work_group_size(BINS, 1, 1))) void
own_bins(__global const uchar *bytes, __global uint *bins, uint n)
{
    __local uint own[BINS];
    int lane = get_local_id(0);
    own[lane] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&own[bytes[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[lane], own[lane]);
}
