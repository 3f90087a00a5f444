// Four ways to add up n integers. Each is meant to be quicker on a GPU than the one before.
#define GROUP 256

// Launch about a thousand work-items.
__kernel void few(__global const int *in, __global int *sum, int n)
{
    int own = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        own += in[i];
    atomic_add(sum, own);
}

// Launch n work-items for this one and the next.
__kernel void atomics(__global const int *in, __global int *sum, int n)
{
    if (get_global_id(0) < n)
        atomic_add(sum, in[get_global_id(0)]);
}

void add_group(__local int *partial, int own, __global int *sum)
{
    int lane = get_local_id(0);
    partial[lane] = own;
    for (int half_size = GROUP / 2; half_size > 0; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < half_size)
            partial[lane] += partial[lane + half_size];
    }
    if (lane == 0)
        atomic_add(sum, partial[0]);
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
tree(__global const int *in, __global int *sum, int n)
{
    __local int partial[GROUP];
    add_group(partial, get_global_id(0) < n ? in[get_global_id(0)] : 0, sum);
}

// Launch enough to fill the GPU, such as 262,144.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
strided(__global const int *in, __global int *sum, int n)
{
    __local int partial[GROUP];
    int own = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        own += in[i];
    add_group(partial, own, sum);
}
