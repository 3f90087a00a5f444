// One step of heat flow on an n by n plate that comes with its border. Launch n by n work-items.
void update(__global const float *in, __global float *out, int n, int x, int y)
{
    int pitch = n + 2, at = (y + 1) * pitch + x + 1;
    out[y * n + x] = 0.5f * in[at] + 0.125f * (in[at - 1] + in[at + 1] + in[at - pitch] + in[at + pitch]);
}

__kernel void by_columns(__global const float *in, __global float *out, int n)
{
    update(in, out, n, get_global_id(1), get_global_id(0));
}

__kernel void by_rows(__global const float *in, __global float *out, int n)
{
    update(in, out, n, get_global_id(0), get_global_id(1));
}
