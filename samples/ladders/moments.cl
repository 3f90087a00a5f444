// Adds the sum and the sum of squares of each column of a matrix. Launch one work-item for each column.
__kernel void in_memory(__global const float *in, __global float *sums, __global float *squares, int rows)
{
    int x = get_global_id(0);
    for (int y = 0; y < rows; y++) {
        float cell = in[y * get_global_size(0) + x];
        sums[x] += cell;
        squares[x] += cell * cell;
    }
}

__kernel void in_registers(__global const float *in, __global float *sums, __global float *squares, int rows)
{
    int x = get_global_id(0);
    float sum = sums[x], square = squares[x];
    for (int y = 0; y < rows; y++) {
        float cell = in[y * get_global_size(0) + x];
        sum += cell;
        square += cell * cell;
    }
    sums[x] = sum;
    squares[x] = square;
}
