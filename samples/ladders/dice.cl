// Each work-item throws a die of 64 faces, and reports on how many of the faces it has landed.
#define FACES 64
#define THROW (state = state * 1664525 + 1013904223) >> 26

__kernel void in_array(__global const uint *seeds, __global uint *out, int throws)
{
    uint seen[FACES] = {0}, state = seeds[get_global_id(0)], count = 0;
    for (int i = 0; i < throws; i++)
        seen[THROW] = 1;
    for (int face = 0; face < FACES; face++)
        count += seen[face];
    out[get_global_id(0)] = count;
}

__kernel void in_bits(__global const uint *seeds, __global uint *out, int throws)
{
    uint state = seeds[get_global_id(0)];
    ulong seen = 0;
    for (int i = 0; i < throws; i++)
        seen |= 1UL << (THROW);
    out[get_global_id(0)] = popcount(seen);
}
