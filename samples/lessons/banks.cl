// Transposes a square matrix through a tile, whose rows are PAD elements longer than they need be.
#ifndef PAD
#define PAD 0
#endif

__kernel __attribute__((reqd_work_group_size(32, 8, 1))) void
transpose_tile(__global const float *in, __global float *out)
{
    __local float tile[32][32 + PAD];
    int x = get_local_id(0), width = get_global_size(0);
    int left = get_group_id(0) * 32, top = get_group_id(1) * 32;

    for (int y = get_local_id(1), k = 0; k < 4; y += 8, k++)
        tile[y][x] = in[(top + y) * width + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = get_local_id(1), k = 0; k < 4; y += 8, k++)
        out[(left + y) * width + top + x] = tile[x][y];
}
