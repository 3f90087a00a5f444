// Textbook kernels whose shapes the samples lack, for the benchmarks.

// Streams, with a grid-stride loop.
__kernel void saxpy(__global const float *x, __global float *y, float a)
{
    size_t n = 4 * get_global_size(0);
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        y[i] += a * x[i];
}

// Streams, and branches on the data.
__kernel void threshold(__global const float *in, __global float *out, __global float *rest, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    if (in[i] > 0.5f)
        out[i] = 2.0f * in[i] - 1.0f;
    else
        rest[i] = in[i];
}

// Diverges: each work-item has a loop of its own length, with a branch inside.
__kernel void collatz(__global uint *steps)
{
    ulong x = get_global_id(0) + 1;
    uint count = 0;
    for (; x != 1; count++)
        x = x % 2 ? 3 * x + 1 : x / 2;
    steps[get_global_id(0)] = count;
}

// Global atomics: keeps the values above a limit.
__kernel void compact(__global const float *in, __global float *kept, __global uint *count)
{
    float value = in[get_global_id(0)];
    if (value > 0.9f)
        kept[get_group_id(0) * get_local_size(0) + atomic_inc(&count[get_group_id(0)]) % get_local_size(0)] = value;
}

// Barriers in a loop, with branches on the data between them.
__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void bitonic(__global float *keys)
{
    __local float own[256];
    uint lane = get_local_id(0);
    own[lane] = keys[get_global_id(0)];
    for (uint run = 2; run <= 256; run *= 2) {
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint other = lane ^ gap;
            if (other > lane) {
                float a = own[lane], b = own[other];
                if ((a > b) == !(lane & run)) {
                    own[lane] = b;
                    own[other] = a;
                }
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    keys[get_global_id(0)] = own[lane];
}
