// The softmax of each row of a matrix.
#define GROUP 128

// Launch one work-item for each row.
__kernel void row_each(__global const float *in, __global float *out, int width)
{
    int start = get_global_id(0) * width;
    float most = -INFINITY, sum = 0;
    for (int i = 0; i < width; i++)
        most = fmax(most, in[start + i]);
    for (int i = 0; i < width; i++)
        sum += exp(in[start + i] - most);
    for (int i = 0; i < width; i++)
        out[start + i] = exp(in[start + i] - most) / sum;
}

float combine(__local float *cells, float own, bool is_sum, bool in_tree)
{
    int lane = get_local_id(0);
    cells[lane] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = GROUP / 2; in_tree && step > 0; step /= 2) {
        if (lane < step)
            cells[lane] = own = is_sum ? own + cells[lane + step] : fmax(own, cells[lane + step]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 1; !in_tree && lane == 0 && i < get_local_size(0); i++)
        cells[0] = own = is_sum ? own + cells[i] : fmax(own, cells[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    return cells[0];
}

void share_row(__global const float *in, __global float *out, int width, __local float *cells, bool in_tree)
{
    int start = get_group_id(0) * width;
    float most = -INFINITY, sum = 0;
    for (int i = get_local_id(0); i < width; i += GROUP)
        most = fmax(most, in[start + i]);
    most = combine(cells, most, false, in_tree);
    for (int i = get_local_id(0); i < width; i += GROUP)
        sum += exp(in[start + i] - most);
    sum = combine(cells + GROUP, sum, true, in_tree);
    for (int i = get_local_id(0); i < width; i += GROUP)
        out[start + i] = exp(in[start + i] - most) / sum;
}

// Launch a work-group of 128 for each row, for this one and the next.
__kernel void first_combines(__global const float *in, __global float *out, int width)
{
    __local float cells[2 * GROUP];
    share_row(in, out, width, cells, false);
}

__kernel void all_combine(__global const float *in, __global float *out, int width)
{
    __local float cells[2 * GROUP];
    share_row(in, out, width, cells, true);
}
