// A histogram of bytes. Each block counts in shared memory, where atomics are cheap, and adds its
// bins to the global ones once.
#include <cstdio>
#include <vector>

#define BINS 256

__global__ void histogram(const unsigned char *bytes, unsigned *bins, unsigned n)
{
    __shared__ unsigned own[BINS];
    for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        own[bin] = 0;
    __syncthreads();

    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&own[bytes[i]], 1);
    __syncthreads();

    for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        if (own[bin] > 0)
            atomicAdd(&bins[bin], own[bin]);
}

int main()
{
    const unsigned n = 1 << 20;
    std::vector<unsigned char> bytes(n);
    for (unsigned i = 0; i < n; i++)
        bytes[i] = i % BINS;
    std::vector<unsigned> bins(BINS, 0);
    unsigned char *d_bytes;
    cudaMalloc(&d_bytes, n * sizeof(unsigned char));
    cudaMemcpy(d_bytes, bytes.data(), n * sizeof(unsigned char), cudaMemcpyHostToDevice);
    unsigned *d_bins;
    cudaMalloc(&d_bins, BINS * sizeof(unsigned));
    cudaMemcpy(d_bins, bins.data(), BINS * sizeof(unsigned), cudaMemcpyHostToDevice);

    histogram<<<(n + 255) / 256, 256>>>(d_bytes, d_bins, n);

    cudaMemcpy(bins.data(), d_bins, BINS * sizeof(unsigned), cudaMemcpyDeviceToHost);
    printf("bin 0 has %u of %u bytes\n", bins[0], n);
    cudaFree(d_bytes);
    cudaFree(d_bins);
}
