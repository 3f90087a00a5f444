__kernel void unrolled(__global int *out)
{
    int sum = 0;
#pragma unroll loop_unroll_factor_i
    for (int i = 0; i < 8; i++)
        sum += i;
    out[get_global_id(0)] = sum;
}
