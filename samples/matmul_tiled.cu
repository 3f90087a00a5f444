// The matrix product of matmul.cu through tiles in shared memory. A block loads each tile once and
// uses it TILE times, so it does the same flops with 1/TILE of the global reads.
#include <cstdio>
#include <vector>

#ifndef TILE
#define TILE 16
#endif

// A block must have TILE by TILE threads.
__global__ void matmul_tiled(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float a_tile[TILE][TILE];
    __shared__ float b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;

    float sum = 0.0f;
    for (int start = 0; start < k; start += TILE) {
        // Threads outside the matrices load zeros and stay, since the others read what they load.
        a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0.0f;
        b_tile[y][x] = column < n && start + y < k ? b[(start + y) * n + column] : 0.0f;
        __syncthreads();
        for (int i = 0; i < TILE; i++)
            sum += a_tile[y][i] * b_tile[i][x];
        __syncthreads();
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}

int main()
{
    const int m = 512, n = 512, k = 512;
    std::vector<float> a(m * k, 1.0f), b(k * n, 2.0f), c(m * n);
    float *d_a, *d_b, *d_c;
    cudaMalloc(&d_a, a.size() * sizeof(float));
    cudaMalloc(&d_b, b.size() * sizeof(float));
    cudaMalloc(&d_c, c.size() * sizeof(float));
    cudaMemcpy(d_a, a.data(), a.size() * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b.data(), b.size() * sizeof(float), cudaMemcpyHostToDevice);

    dim3 block(TILE, TILE);
    dim3 grid((n + block.x - 1) / block.x, (m + block.y - 1) / block.y);
    matmul_tiled<<<grid, block>>>(d_a, d_b, d_c, m, n, k);

    cudaMemcpy(c.data(), d_c, c.size() * sizeof(float), cudaMemcpyDeviceToHost);
    printf("c[0] is %g, and should be %d\n", c[0], 2 * k);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
}
