// The mean of each value and its two neighbours, within each work-group of 128. CELLS sizes the local array.
#ifndef CELLS
#define CELLS 128
#endif

__kernel void smooth(__global const float *in, __global float *out)
{
    __local float cells[CELLS];
    int lane = get_local_id(0), last = get_local_size(0) - 1;
    cells[lane] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = (cells[max(lane - 1, 0)] + cells[lane] + cells[min(lane + 1, last)]) / 3;
}
