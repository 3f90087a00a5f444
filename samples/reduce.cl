// A sum per work-group, as a tree in local memory: half of the work-items drop out in each round.
// The local size must be a power of two.
__kernel void reduce(__global const float *in, __global float *sums, __local float *partial, uint n)
{
    uint i = get_global_id(0);
    uint lane = get_local_id(0);
    partial[lane] = i < n ? in[i] : 0.0f;

    for (uint active = get_local_size(0) / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < active)
            partial[lane] += partial[lane + active];
    }
    if (lane == 0)
        sums[get_group_id(0)] = partial[0];
}
