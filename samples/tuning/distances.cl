// The squared distance from each of n points to its nearest among m others; both are multiples of every tile.
// A work-item takes tile_x points, and reads the others from local memory if use_local is set.
__kernel void distances(__global const float4 *points, __global const float4 *others, __global float *out, int m)
{
    int lane = get_local_id(0), first = get_group_id(0) * block_size_x * tile_x + lane;
    float4 own[tile_x];
    float least[tile_x];
    for (int i = 0; i < tile_x; i++) {
        own[i] = points[first + i * block_size_x];
        least[i] = INFINITY;
    }
#if use_local
    __local float4 tile[block_size_x];
#endif
    for (int start = 0; start < m; start += block_size_x) {
#if use_local
        barrier(CLK_LOCAL_MEM_FENCE);
        tile[lane] = others[start + lane];
        barrier(CLK_LOCAL_MEM_FENCE);
#else
        __global const float4 *tile = others + start;
#endif
        for (int j = 0; j < block_size_x; j++)
            for (int i = 0; i < tile_x; i++)
                least[i] = fmin(least[i], dot(own[i] - tile[j], own[i] - tile[j]));
    }
    for (int i = 0; i < tile_x; i++)
        out[first + i * block_size_x] = least[i];
}
