// The Mandelbrot set: no memory traffic to speak of, and a loop whose length differs from pixel to
// pixel, so that the threads of a warp wait for the slowest.
#include <cstdio>
#include <vector>

__global__ void mandelbrot(unsigned *steps, unsigned limit)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int width = gridDim.x * blockDim.x, height = gridDim.y * blockDim.y;
    float2 c = make_float2(3.0f * x / width - 2.0f, 2.0f * y / height - 1.0f);

    float2 z = make_float2(0.0f, 0.0f);
    unsigned step = 0;
    while (step < limit && z.x * z.x + z.y * z.y < 4.0f) {
        z = make_float2(z.x * z.x - z.y * z.y + c.x, 2.0f * z.x * z.y + c.y);
        step++;
    }
    steps[y * width + x] = step;
}

int main()
{
    const int width = 80, height = 32;
    const unsigned limit = 100;
    std::vector<unsigned> steps(width * height);
    unsigned *d_steps;
    cudaMalloc(&d_steps, steps.size() * sizeof(unsigned));

    mandelbrot<<<dim3(width / 16, height / 16), dim3(16, 16)>>>(d_steps, limit);

    cudaMemcpy(steps.data(), d_steps, steps.size() * sizeof(unsigned), cudaMemcpyDeviceToHost);
    for (int i = 0; i < width * height; i++)
        printf("%c%s", steps[i] == limit ? '#' : ' ', i % width == width - 1 ? "\n" : "");
    cudaFree(d_steps);
}
