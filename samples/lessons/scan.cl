// Running sums within each row of ROW integers.
#define ROW 256

// Launch one work-item for each row.
__kernel void serial(__global const int *in, __global int *out)
{
    int start = get_global_id(0) * ROW, sum = 0;
    for (int i = start; i < start + ROW; i++)
        out[i] = sum += in[i];
}

// The running sum over each run of `width` work-items.
int scan_items(__local int *sums, int sum, uint width)
{
    uint lane = get_local_id(0);
    for (uint reach = 1; reach < width; reach *= 2) {
        sums[lane] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += lane % width >= reach ? sums[lane - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return sum;
}

// Launch one work-item for each number.
__kernel __attribute__((reqd_work_group_size(ROW, 1, 1))) void
doubling(__global const int *in, __global int *out)
{
    __local int sums[ROW];
    out[get_global_id(0)] = scan_items(sums, in[get_global_id(0)], ROW);
}

// Launch one work-item for each four numbers. A work-group takes four rows.
__kernel __attribute__((reqd_work_group_size(ROW, 1, 1))) void
fours(__global const int4 *in, __global int4 *out)
{
    __local int sums[ROW];
    int4 own = in[get_global_id(0)];
    own.y += own.x;
    own.z += own.y;
    own.w += own.z;
    out[get_global_id(0)] = own + (scan_items(sums, own.w, ROW / 4) - own.w);
}
