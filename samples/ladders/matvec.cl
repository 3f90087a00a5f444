// y = A x, for a dense matrix.
#define GROUP 256

// Launch one work-item for each row.
__kernel void row_each(__global const float *a, __global const float *x, __global float *y, int width)
{
    int row = get_global_id(0);
    float sum = 0;
    for (int i = 0; i < width; i++)
        sum += a[row * width + i] * x[i];
    y[row] = sum;
}

void add_shares(__global const float *a, __global const float *x, __local float *sums, int width)
{
    float sum = 0;
    for (int i = get_local_id(0); i < width; i += GROUP)
        sum += a[get_group_id(0) * width + i] * x[i];
    sums[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Launch a work-group of 256 for each row, for this one and the next.
__kernel void first_adds(__global const float *a, __global const float *x, __global float *y, int width)
{
    __local float sums[GROUP];
    add_shares(a, x, sums, width);
    if (get_local_id(0) == 0) {
        float sum = 0;
        for (int i = 0; i < get_local_size(0); i++)
            sum += sums[i];
        y[get_group_id(0)] = sum;
    }
}

__kernel void all_add(__global const float *a, __global const float *x, __global float *y, int width)
{
    __local float sums[GROUP];
    add_shares(a, x, sums, width);
    int lane = get_local_id(0);
    for (int step = GROUP / 2; step > 0; step /= 2) {
        if (lane < step)
            sums[lane] += sums[lane + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lane == 0)
        y[get_group_id(0)] = sums[0];
}
