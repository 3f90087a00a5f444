// Kernels that hand their inputs back, to show what the device was given.
typedef struct { uchar tag; double weight; short2 pair; } record_t;

__kernel void numbers(__global const int *restrict numbers, __global int *out)
{
    out[get_global_id(0)] = numbers[get_global_id(0)];
}

__kernel void threes(__global const float3 *threes, __global float *out)
{
    vstore3(threes[get_global_id(0)], get_global_id(0), out);
}

__kernel void records(__global const record_t *records, record_t one, __global double *out)
{
    record_t record = records[get_global_id(0)];
    out[get_global_id(0)] = record.tag + record.weight + 100 * record.pair.y + 1000 * one.tag;
}

__kernel void pixels(__read_only image2d_t picture, sampler_t how, __global float *out)
{
    int i = get_global_id(0);
    out[i] = read_imagef(picture, how, (int2)(i % 3, i / 3)).x;
}
