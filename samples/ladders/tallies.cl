// Each work-item sorts n random numbers into the first four of its 32 bins, and reports the fullest. Groups are of 128.
#define GROUP 128
#define BINS 32

#define TALLY(bin) \
    uint lane = get_local_id(0), state = seeds[get_global_id(0)], most = 0; \
    for (uint k = 0; k < BINS; k++) \
        bin = 0; \
    for (int i = 0; i < n; i++) { \
        uint k = (state = state * 1664525 + 1013904223) >> 30; \
        most = max(most, ++bin); \
    } \
    out[get_global_id(0)] = most

__kernel void row_each(__global const uint *seeds, __global uint *out, int n)
{
    __local uint bins[GROUP][BINS];
    TALLY(bins[lane][k]);
}

__kernel void column_each(__global const uint *seeds, __global uint *out, int n)
{
    __local uint bins[BINS][GROUP];
    TALLY(bins[k][lane]);
}
