// The transpose of an n by n matrix. Launch n by n work-items in groups of 32 by 32.
#define TILE 32

__kernel void direct(__global const float *in, __global float *out, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[x * n + y] = in[y * n + x];
}

// Each work-item moves every `rows`th cell of a tile's column.
void move_tile(__global const float *in, __global float *out, int n, __local float *tile, int pitch, int rows)
{
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    for (int i = 0; i < TILE; i += rows)
        tile[(y + i) * pitch + x] = in[(top + y + i) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < TILE; i += rows)
        out[(left + y + i) * n + top + x] = tile[x * pitch + y + i];
}

__kernel void tiled(__global const float *in, __global float *out, int n)
{
    __local float tile[TILE * TILE];
    move_tile(in, out, n, tile, TILE, TILE);
}

__kernel void padded(__global const float *in, __global float *out, int n)
{
    __local float tile[TILE * (TILE + 1)];
    move_tile(in, out, n, tile, TILE + 1, TILE);
}

// Launch n by n / 4 work-items in groups of 32 by 8.
__kernel void fours(__global const float *in, __global float *out, int n)
{
    __local float tile[TILE * (TILE + 1)];
    move_tile(in, out, n, tile, TILE + 1, TILE / 4);
}
