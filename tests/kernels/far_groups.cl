// Faults in local memory that only one work-group of a large launch has.

// The last groups leave the tile unwritten when n is small.
__kernel void ragged(__global int *out, int n, int reader)
{
    __local int tile[16];
    int lane = get_local_id(0);
    if (get_global_id(0) < n)
        tile[lane] = lane;
    barrier(CLK_LOCAL_MEM_FENCE);
    int value = tile[15 - lane];
    if (get_group_id(0) == reader)
        out[lane] = value;
}

// Every group writes the whole tile, but one of them writes a variable that has no value.
__kernel void passed_on(__global int *out, int guilty)
{
    __local int tile[16];
    int lane = get_local_id(0), own;
    if (get_group_id(0) != guilty)
        own = lane;
    tile[lane] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[15 - lane];
}
