// The nearest of some centres to each point. Launch one work-item for each point, in groups of 64.
#define GROUP 64
#define FEATURES 32

#define FIND_NEAREST(feature) \
    float least = INFINITY; \
    int best = 0; \
    for (int centre = 0; centre < n_centres; centre++) { \
        float sum = 0; \
        for (int i = 0; i < FEATURES; i++) \
            sum += (feature - centres[centre * FEATURES + i]) * (feature - centres[centre * FEATURES + i]); \
        best = sum < least ? centre : best; \
        least = fmin(sum, least); \
    } \
    labels[get_global_id(0)] = best

__kernel void direct(__global const float *points, __global const float *centres, __global int *labels, int n_centres)
{
    FIND_NEAREST(points[get_global_id(0) * FEATURES + i]);
}

// PAD is 0 or 1.
#ifndef PAD
#define PAD 0
#endif

__kernel void staged(__global const float *points, __global const float *centres, __global int *labels, int n_centres)
{
    __local float own[GROUP][FEATURES + PAD];
    for (int i = get_local_id(0); i < GROUP * FEATURES; i += GROUP)
        own[i / FEATURES][i % FEATURES] = points[get_group_id(0) * GROUP * FEATURES + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    FIND_NEAREST(own[get_local_id(0)][i]);
}
