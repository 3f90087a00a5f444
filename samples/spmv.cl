// Sparse matrix times vector, y = A x, with A in compressed rows (CSR) and one row per work-item.
// The data decide both the length of the loop and the addresses, so random integers would not do:
// oclude sees that row_start must ascend and that columns holds indices.
__kernel void spmv(__global const int *row_start, __global const int *columns,
                   __global const float *values, __global const float *x, __global float *y,
                   int rows)
{
    int row = get_global_id(0);
    if (row >= rows)
        return;

    float sum = 0.0f;
    for (int i = row_start[row]; i < row_start[row + 1]; i++)
        sum += values[i] * x[columns[i]];
    y[row] = sum;
}
