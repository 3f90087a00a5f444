// A filter of 17 taps along each row of an n by n picture that comes with its border. Launch n by n work-items.
#define TAPS 17
#define PIXEL(x, y) in[(y) * (n + TAPS - 1) + (x)]

__kernel void down_columns(__global const float *in, __global const float *taps, __global float *out, int n)
{
    int x = get_global_id(1), y = get_global_id(0);
    float sum = 0;
    for (int i = 0; i < TAPS; i++)
        sum += taps[i] * PIXEL(x + i, y);
    out[y * n + x] = sum;
}

__kernel void along_rows(__global const float *in, __global const float *taps, __global float *out, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int i = 0; i < TAPS; i++)
        sum += taps[i] * PIXEL(x + i, y);
    out[y * n + x] = sum;
}
