// The naive matrix product C = A B, for A of m x k and B of k x n, stored by rows.
// Each thread reads a whole row and a whole column: compare matmul_tiled.cu.
#include <cstdio>
#include <vector>

__global__ void matmul(const float *a, const float *b, float *c, int m, int n, int k)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || column >= n)
        return;

    float sum = 0.0f;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + column];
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

    dim3 block(16, 16);
    dim3 grid((n + block.x - 1) / block.x, (m + block.y - 1) / block.y);
    matmul<<<grid, block>>>(d_a, d_b, d_c, m, n, k);

    cudaMemcpy(c.data(), d_c, c.size() * sizeof(float), cudaMemcpyDeviceToHost);
    printf("c[0] is %g, and should be %d\n", c[0], 2 * k);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
}
