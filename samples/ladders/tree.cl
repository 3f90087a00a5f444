// The sum of each 2,048 integers, in work-groups of 256. Launch one work-item for each number.
#define GROUP 256
#define RUN 2048

#define START(value) \
    __local int sums[GROUP]; \
    uint lane = get_local_id(0); \
    sums[lane] = value; \
    barrier(CLK_LOCAL_MEM_FENCE)
#define FINISH(run) \
    if (lane == 0) \
        atomic_add(&out[run], sums[0])

__kernel void by_remainder(__global const int *in, __global int *out)
{
    START(in[get_global_id(0)]);
    for (uint step = 1; step < get_local_size(0); step *= 2) {
        if (lane % (2 * step) == 0)
            sums[lane] += sums[lane + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    FINISH(get_global_id(0) / RUN);
}

__kernel void first_lanes(__global const int *in, __global int *out)
{
    START(in[get_global_id(0)]);
    for (uint step = 1; step < get_local_size(0); step *= 2) {
        uint at = 2 * step * lane;
        if (at < GROUP)
            sums[at] += sums[at + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    FINISH(get_global_id(0) / RUN);
}

void add_halves(__local int *sums, uint lane)
{
    for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
        if (lane < step)
            sums[lane] += sums[lane + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

__kernel void halves(__global const int *in, __global int *out)
{
    START(in[get_global_id(0)]);
    add_halves(sums, lane);
    FINISH(get_global_id(0) / RUN);
}

// Launch one work-item for each eight numbers.
__kernel void eights(__global const int *in, __global int *out)
{
    int sum = 0;
    for (uint i = 0; i < RUN; i += GROUP)
        sum += in[get_group_id(0) * RUN + i + get_local_id(0)];
    START(sum);
    add_halves(sums, lane);
    FINISH(get_group_id(0));
}
