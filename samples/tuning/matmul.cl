// c = a b, for square matrices whose edge n is a multiple of every tile. A work-group walks along
// the inner dimension in steps of block_size_x, and a work-item holds tile_x by tile_y results.
__kernel void matmul(__global const float *a, __global const float *b, __global float *c, int n)
{
    __local float rows[block_size_y * tile_y][block_size_x];
    __local float columns[block_size_x][block_size_x * tile_x];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * block_size_x * tile_x, top = get_group_id(1) * block_size_y * tile_y;
    float sums[tile_y][tile_x] = {0};

    for (int start = 0; start < n; start += block_size_x) {
        for (int i = 0; i < tile_y; i++)
            rows[y + i * block_size_y][x] = a[(top + y + i * block_size_y) * n + start + x];
        for (int i = 0; i < block_size_x / block_size_y; i++)
            for (int j = 0; j < tile_x; j++)
                columns[y + i * block_size_y][x + j * block_size_x] =
                    b[(start + y + i * block_size_y) * n + left + x + j * block_size_x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < block_size_x; k++)
            for (int i = 0; i < tile_y; i++)
                for (int j = 0; j < tile_x; j++)
                    sums[i][j] += rows[y + i * block_size_y][k] * columns[k][x + j * block_size_x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < tile_y; i++)
        for (int j = 0; j < tile_x; j++)
            c[(top + y + i * block_size_y) * n + left + x + j * block_size_x] = sums[i][j];
}
