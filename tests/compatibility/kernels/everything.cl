// Uses each kind of memory, and wastefully, so that a result has all of its keys.
__attribute__((noinline)) float fetch(__global const float *from, int i) { return from[i]; }

__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void
everything(__global const float *in, __global float *out, __constant float *table,
           __global int *total, __local int *tally, __read_only image2d_t picture,
           __write_only image2d_t copy, int never)
{
    __local float tile[64 * 32];
    int i = get_global_id(0), l = get_local_id(0);
    tile[l * 32] = fetch(in, i * 32) * table[l];
    tally[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(tally);
    atomic_inc(total);
    float sum = tile[(63 - l) * 32];
    for (int k = 0; k < 8 * (l % 32); k++)
        sum = sqrt(sum + table[k % 64]);
    if (never)
        atomic_dec(total);
    out[i] = sum;
    write_imagef(copy, (int2)(i, 0), read_imagef(picture, (int2)(i, 0)));
}
