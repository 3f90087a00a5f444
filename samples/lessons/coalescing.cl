// Both kernels scale every cell of a square matrix. They differ only in which cell a work-item takes.
__kernel void by_columns(__global const float *in, __global float *out)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    float cell = in[x * width + y];
    out[x * width + y] = 2.0f * cell;
}

__kernel void by_rows(__global const float *in, __global float *out)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    float cell = in[y * width + x];
    out[y * width + x] = 2.0f * cell;
}
