// Both kernels scale every cell of a square matrix. They differ only in which cell a thread takes.
#include <cstdio>
#include <vector>

__global__ void by_columns(const float *in, float *out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int width = gridDim.x * blockDim.x;
    float cell = in[x * width + y];
    out[x * width + y] = 2.0f * cell;
}

__global__ void by_rows(const float *in, float *out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int width = gridDim.x * blockDim.x;
    float cell = in[y * width + x];
    out[y * width + x] = 2.0f * cell;
}

int main()
{
    const int width = 1024;
    std::vector<float> in(width * width, 1.0f), out(width * width);
    float *d_in, *d_out;
    cudaMalloc(&d_in, in.size() * sizeof(float));
    cudaMalloc(&d_out, out.size() * sizeof(float));
    cudaMemcpy(d_in, in.data(), in.size() * sizeof(float), cudaMemcpyHostToDevice);

    dim3 block(32, 8), grid(width / 32, width / 8);
    by_columns<<<grid, block>>>(d_in, d_out);
    by_rows<<<grid, block>>>(d_in, d_out);

    cudaMemcpy(out.data(), d_out, out.size() * sizeof(float), cudaMemcpyDeviceToHost);
    printf("twice 1 is %g\n", out[0]);
    cudaFree(d_in);
    cudaFree(d_out);
}
