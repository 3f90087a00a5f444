// One step of heat diffusion on a grid: a five-point stencil, with the border held fixed.
// Neighbouring work-items read the same cells, which the cache has to make cheap.
__kernel void stencil(__global const float *in, __global float *out, int width, int height,
                      float rate)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    int at = y * width + x;
    float centre = in[at];
    if (x > 0 && y > 0 && x < width - 1 && y < height - 1) {
        float around = in[at - 1] + in[at + 1] + in[at - width] + in[at + width];
        centre += rate * (around - 4.0f * centre);
    }
    out[at] = centre;
}
