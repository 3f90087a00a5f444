// The largest sum of 32 values in a row, down each column of a matrix. Launch one work-item for each column.
#define WIDTH 32
#define CELL(y) in[(y) * get_global_size(0) + get_global_id(0)]

__kernel void in_ring(__global const int *in, __global int *out, int rows)
{
    int ring[WIDTH] = {0}, sum = 0, most = 0;
    for (int y = 0; y < rows; y++) {
        int at = (y + get_global_id(0)) % WIDTH;
        sum += CELL(y) - ring[at];
        ring[at] = CELL(y);
        most = max(most, sum);
    }
    out[get_global_id(0)] = most;
}

__kernel void read_again(__global const int *in, __global int *out, int rows)
{
    int sum = 0, most = 0;
    for (int y = 0; y < WIDTH; y++)
        most = max(most, sum += CELL(y));
    for (int y = WIDTH; y < rows; y++)
        most = max(most, sum += CELL(y) - CELL(y - WIDTH));
    out[get_global_id(0)] = most;
}
