// out[i] = 2 in[i], after a delay. The faulty variants leave the delay out, and so are the fastest.
__kernel void twice(__global const float *in, __global float *out, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    float delay = 0;
    for (int k = 0; k < (VARIANT == 0 ? 4000 : VARIANT == 1 ? 200 : 0); k++)
        delay = delay * 0.5f + in[i];
    float result = delay < 0 ? delay : 2 * in[i];
#if VARIANT == 2
    result += i == 77;
#elif VARIANT == 3
    result = in[i + 1] == 1e30f ? 0 : result;
#elif VARIANT == 4
#error this variant does not build
#elif VARIANT == 5
    __local volatile float huge[1 << 24];
    huge[get_local_id(0)] = result;
#elif VARIANT == 6
    while (((volatile __global const float *)in)[i] >= 0)
        result++;
#elif VARIANT == 7
    // Only in one work-group, which a sample of them leaves out.
    result = in[get_group_id(0) == 1001 ? n : i] == 1e30f ? 0 : result;
#endif
    out[i] = result;
}

#ifdef WIDTH
#define JOIN(a, b) a##b
#define VECTOR(width) JOIN(float, width)
__kernel void widths(__global const VECTOR(WIDTH) * in, __constant float *factor, __global VECTOR(WIDTH) * out,
                     __local float *scratch, __read_only image2d_t image)
{
    scratch[get_local_id(0)] = factor[0] + read_imagef(image, (int2)(0, 0)).x;
    out[get_global_id(0)] = in[get_global_id(0)] * scratch[get_local_id(0)];
}
#endif
