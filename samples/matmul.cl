// The naive matrix product C = A B, for A of m x k and B of k x n, stored by rows.
// Each work-item reads a whole row and a whole column: compare matmul_tiled.cl.
__kernel void matmul(__global const float *a, __global const float *b, __global float *c, int m,
                     int n, int k)
{
    int column = get_global_id(0);
    int row = get_global_id(1);
    if (row >= m || column >= n)
        return;

    float sum = 0.0f;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
}
