// y = A x, for a sparse matrix in compressed rows.
#define LANES 32

// Launch one work-item for each row.
__kernel void row_each(__global const int *starts, __global const int *columns, __global const float *values,
                       __global const float *x, __global float *y)
{
    int row = get_global_id(0);
    float sum = 0;
    for (int i = starts[row]; i < starts[row + 1]; i++)
        sum += values[i] * x[columns[i]];
    y[row] = sum;
}

// Launch 32 work-items for each row, in groups of 128.
__kernel void row_shared(__global const int *starts, __global const int *columns, __global const float *values,
                         __global const float *x, __global float *y)
{
    __local float sums[128];
    int row = get_global_id(0) / LANES, own = get_local_id(0), lane = own % LANES;
    float sum = 0;
    for (int i = starts[row] + lane; i < starts[row + 1]; i += LANES)
        sum += values[i] * x[columns[i]];
    sums[own] = sum;
    for (int step = LANES / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step)
            sums[own] += sums[own + step];
    }
    if (lane == 0)
        y[row] = sums[own];
}
