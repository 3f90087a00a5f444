// The median of each 5 by 5 pixels, in an n by n picture that comes with its border. Launch n by n work-items.
#define EDGE 5
#define CELLS (EDGE * EDGE)
#define PIXEL(i) in[(get_global_id(1) + (i) / EDGE) * (n + EDGE - 1) + get_global_id(0) + (i) % EDGE]

__kernel void by_insertion(__global const float *in, __global float *out, int n)
{
    float sorted[CELLS];
    for (int i = 0; i < CELLS; i++) {
        float pixel = PIXEL(i);
        int at = i;
        for (; at > 0 && sorted[at - 1] > pixel; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = pixel;
    }
    out[get_global_id(1) * n + get_global_id(0)] = sorted[CELLS / 2];
}

// Every index is known when compiling, and all work-items take the same steps.
__kernel void by_exchanges(__global const float *in, __global float *out, int n)
{
    float least[CELLS / 2 + 1];
    for (int k = 0; k <= CELLS / 2; k++)
        least[k] = INFINITY;
    for (int i = 0; i < CELLS; i++) {
        float pixel = PIXEL(i);
#pragma unroll
        for (int k = 0; k <= CELLS / 2; k++) {
            float larger = fmax(least[k], pixel);
            least[k] = fmin(least[k], pixel);
            pixel = larger;
        }
    }
    out[get_global_id(1) * n + get_global_id(0)] = least[CELLS / 2];
}
