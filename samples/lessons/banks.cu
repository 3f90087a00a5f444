// Transposes a square matrix through a tile, whose rows are PAD elements longer than they need be.
#include <cstdio>
#include <vector>

#ifndef PAD
#define PAD 0
#endif

// A block must have 32 by 8 threads.
__global__ void transpose_tile(const float *in, float *out)
{
    __shared__ float tile[32][32 + PAD];
    int x = threadIdx.x, width = gridDim.x * 32;
    int left = blockIdx.x * 32, top = blockIdx.y * 32;

    for (int y = threadIdx.y, k = 0; k < 4; y += 8, k++)
        tile[y][x] = in[(top + y) * width + left + x];
    __syncthreads();
    for (int y = threadIdx.y, k = 0; k < 4; y += 8, k++)
        out[(left + y) * width + top + x] = tile[x][y];
}

int main()
{
    const int width = 1024;
    std::vector<float> in(width * width), out(width * width);
    for (size_t i = 0; i < in.size(); i++)
        in[i] = i;
    float *d_in, *d_out;
    cudaMalloc(&d_in, in.size() * sizeof(float));
    cudaMalloc(&d_out, out.size() * sizeof(float));
    cudaMemcpy(d_in, in.data(), in.size() * sizeof(float), cudaMemcpyHostToDevice);

    transpose_tile<<<dim3(width / 32, width / 32), dim3(32, 8)>>>(d_in, d_out);

    cudaMemcpy(out.data(), d_out, out.size() * sizeof(float), cudaMemcpyDeviceToHost);
    printf("out[1] is %g, and should be %d\n", out[1], width);
    cudaFree(d_in);
    cudaFree(d_out);
}
