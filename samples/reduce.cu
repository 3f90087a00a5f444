// A sum per block, as a tree in shared memory: half of the threads drop out in each round.
// The block's size must be a power of two.
#include <cstdio>
#include <numeric>
#include <vector>

__global__ void reduce(const float *in, float *sums, unsigned n)
{
    extern __shared__ float partial[];
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned lane = threadIdx.x;
    partial[lane] = i < n ? in[i] : 0.0f;

    for (unsigned active = blockDim.x / 2; active > 0; active /= 2) {
        __syncthreads();
        if (lane < active)
            partial[lane] += partial[lane + active];
    }
    if (lane == 0)
        sums[blockIdx.x] = partial[0];
}

int main()
{
    const unsigned n = 1 << 20, threads = 256, blocks = (n + threads - 1) / threads;
    std::vector<float> in(n, 1.0f), sums(blocks);
    float *d_in, *d_sums;
    cudaMalloc(&d_in, n * sizeof(float));
    cudaMalloc(&d_sums, blocks * sizeof(float));
    cudaMemcpy(d_in, in.data(), n * sizeof(float), cudaMemcpyHostToDevice);

    reduce<<<blocks, threads, threads * sizeof(float)>>>(d_in, d_sums, n);

    cudaMemcpy(sums.data(), d_sums, blocks * sizeof(float), cudaMemcpyDeviceToHost);
    printf("%u ones add up to %.0f\n", n, std::accumulate(sums.begin(), sums.end(), 0.0));
    cudaFree(d_in);
    cudaFree(d_sums);
}
