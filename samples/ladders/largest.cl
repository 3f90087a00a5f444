// The largest value with each of 16 labels.
#define LABELS 16

// Launch n work-items.
__kernel void global_slots(__global const uchar *labels, __global const int *values, __global int *largest, int n)
{
    atomic_max(&largest[labels[get_global_id(0)]], values[get_global_id(0)]);
}

// With fewer work-items than n, each takes several values.
__kernel void own_slots(__global const uchar *labels, __global const int *values, __global int *largest, int n)
{
    __local int own[LABELS];
    int lane = get_local_id(0);
    if (lane < LABELS)
        own[lane] = INT_MIN;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_max(&own[labels[i]], values[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < LABELS)
        atomic_max(&largest[lane], own[lane]);
}
