// c += a b, where c is n by n and the inner dimension is `depth`. Launch n by n work-items.
#define TILE 16

__kernel void by_columns(__global const float *a, __global const float *b, __global float *c, int n, int depth)
{
    int row = get_global_id(0), column = get_global_id(1);
    for (int k = 0; k < depth; k++)
        c[row * n + column] += a[row * depth + k] * b[k * n + column];
}

__kernel void by_rows(__global const float *a, __global const float *b, __global float *c, int n, int depth)
{
    int row = get_global_id(1), column = get_global_id(0);
    for (int k = 0; k < depth; k++)
        c[row * n + column] += a[row * depth + k] * b[k * n + column];
}

__kernel void in_register(__global const float *a, __global const float *b, __global float *c, int n, int depth)
{
    int row = get_global_id(1), column = get_global_id(0);
    float sum = c[row * n + column];
    for (int k = 0; k < depth; k++)
        sum += a[row * depth + k] * b[k * n + column];
    c[row * n + column] = sum;
}

// Each work-item has EACH by EACH cells of c. Launch n / EACH on a side, in groups of 16 by 16.
#ifndef EACH
#define EACH 1
#endif

__kernel void tiled(__global const float *a, __global const float *b, __global float *c, int n, int depth)
{
    __local float rows[TILE * EACH][TILE], columns[TILE][TILE * EACH];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE * EACH + x, top = get_group_id(1) * TILE * EACH + y;
    float sums[EACH][EACH] = {0};
    for (int start = 0; start < depth; start += TILE) {
        for (int i = 0; i < EACH; i++) {
            rows[y + i * TILE][x] = a[(top + i * TILE) * depth + start + x];
            columns[y][x + i * TILE] = b[(start + y) * n + left + i * TILE];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++)
                    sums[i][j] += rows[y + i * TILE][k] * columns[k][x + j * TILE];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++)
            c[(top + i * TILE) * n + left + j * TILE] += sums[i][j];
}
