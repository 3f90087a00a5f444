// Each work-group reverses its 64 numbers through local memory. -DBARRIER mends the race.
__kernel void reverse(__global const float *in, __global float *out)
{
    __local float tile[64];
    int lane = get_local_id(0);
    tile[lane] = in[get_global_id(0)];
#ifdef BARRIER
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    out[get_global_id(0)] = tile[63 - lane];
}
