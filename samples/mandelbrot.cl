// The Mandelbrot set: no memory traffic to speak of, and a loop whose length differs from pixel to
// pixel, so that work-items that run together wait for the slowest.
__kernel void mandelbrot(__global uint *steps, uint limit)
{
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1);
    float2 c = (float2)(3.0f * x / width - 2.0f, 2.0f * y / height - 1.0f);

    float2 z = 0.0f;
    uint step = 0;
    while (step < limit && z.x * z.x + z.y * z.y < 4.0f) {
        z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
        step++;
    }
    steps[y * width + x] = step;
}
