// One step of heat diffusion on a plate: a five-point stencil, with the border held fixed.
// Neighbouring threads read the same cells, which the cache has to make cheap.
#include <cstdio>
#include <vector>

__global__ void stencil(const float *in, float *out, int width, int height, float rate)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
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

int main()
{
    const int width = 1024, height = 1024, hot = height / 2 * width + width / 2;
    std::vector<float> in(width * height, 0.0f), out(width * height);
    in[hot] = 100.0f;
    float *d_in, *d_out;
    cudaMalloc(&d_in, in.size() * sizeof(float));
    cudaMalloc(&d_out, out.size() * sizeof(float));
    cudaMemcpy(d_in, in.data(), in.size() * sizeof(float), cudaMemcpyHostToDevice);

    dim3 block(16, 16), grid((width + 15) / 16, (height + 15) / 16);
    stencil<<<grid, block>>>(d_in, d_out, width, height, 0.1f);

    cudaMemcpy(out.data(), d_out, out.size() * sizeof(float), cudaMemcpyDeviceToHost);
    printf("the hot cell cools from %g to %g\n", in[hot], out[hot]);
    cudaFree(d_in);
    cudaFree(d_out);
}
