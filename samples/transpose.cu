// Matrix transpose through a tile, so that both the reads and the writes run along rows.
#include <cstdio>
#include <vector>

#define TILE 16

// A block must have TILE by TILE threads.
__global__ void transpose(const float *in, float *out, int width, int height)
{
    // The extra column puts the cells of one tile column into different banks.
    __shared__ float tile[TILE][TILE + 1];
    int lx = threadIdx.x, ly = threadIdx.y;
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;

    if (left + lx < width && top + ly < height)
        tile[ly][lx] = in[(top + ly) * width + left + lx];
    __syncthreads();
    if (top + lx < height && left + ly < width)
        out[(left + ly) * height + top + lx] = tile[lx][ly];
}

int main()
{
    const int width = 1024, height = 512;
    std::vector<float> in(width * height), out(width * height);
    for (size_t i = 0; i < in.size(); i++)
        in[i] = i;
    float *d_in, *d_out;
    cudaMalloc(&d_in, in.size() * sizeof(float));
    cudaMalloc(&d_out, out.size() * sizeof(float));
    cudaMemcpy(d_in, in.data(), in.size() * sizeof(float), cudaMemcpyHostToDevice);

    dim3 block(TILE, TILE), grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
    transpose<<<grid, block>>>(d_in, d_out, width, height);

    cudaMemcpy(out.data(), d_out, out.size() * sizeof(float), cudaMemcpyDeviceToHost);
    printf("out[1] is %g, and should be %d\n", out[1], width);
    cudaFree(d_in);
    cudaFree(d_out);
}
