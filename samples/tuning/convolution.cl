// A square filter over an n by n image that comes with its border; n is a multiple of every tile.
// A work-item makes tile_x by tile_y pixels, from local memory if use_local is set.
#define EDGE 15
#define WIDE (block_size_x * tile_x + EDGE - 1)
#define HIGH (block_size_y * tile_y + EDGE - 1)

__kernel void convolution(__global const float *image, __constant float *filter, __global float *out, int n)
{
    int x = get_local_id(0), y = get_local_id(1), pitch = n + EDGE - 1;
    int left = get_group_id(0) * block_size_x * tile_x, top = get_group_id(1) * block_size_y * tile_y;
    image += top * pitch + left;
#if use_local
    __local float patch[HIGH][WIDE];
    for (int i = y; i < HIGH; i += block_size_y)
        for (int j = x; j < WIDE; j += block_size_x)
            patch[i][j] = image[i * pitch + j];
    barrier(CLK_LOCAL_MEM_FENCE);
#define PIXEL(row, column) patch[row][column]
#else
#define PIXEL(row, column) image[(row) * pitch + (column)]
#endif

    float sums[tile_y][tile_x] = {0};
    for (int v = 0; v < EDGE; v++)
        for (int u = 0; u < EDGE; u++)
            for (int i = 0; i < tile_y; i++)
                for (int j = 0; j < tile_x; j++)
                    sums[i][j] += PIXEL(y * tile_y + i + v, x + j * block_size_x + u) * filter[v * EDGE + u];
    for (int i = 0; i < tile_y; i++)
        for (int j = 0; j < tile_x; j++)
            out[(top + y * tile_y + i) * n + left + x + j * block_size_x] = sums[i][j];
}
