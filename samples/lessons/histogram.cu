// Two ways to count how often each byte occurs.
#define BINS 256

// Launch n threads.
__global__ void global_bins(const unsigned char *bytes, unsigned *bins, unsigned n)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[bytes[i]], 1);
}

// Launch blocks of BINS. With fewer threads than n, each counts several bytes.
__global__ void __launch_bounds__(BINS) own_bins(const unsigned char *bytes, unsigned *bins, unsigned n)
{
    __shared__ unsigned own[BINS];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[bytes[i]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

int main()
{
    const unsigned n = 1 << 22;
    unsigned char *bytes;
    unsigned *bins;
    cudaMalloc(&bytes, n);
    cudaMalloc(&bins, BINS * sizeof(unsigned));
    cudaMemset(bytes, 0, n);
    cudaMemset(bins, 0, BINS * sizeof(unsigned));
    global_bins<<<n / BINS, BINS>>>(bytes, bins, n);
    own_bins<<<1024, BINS>>>(bytes, bins, n);
    return cudaDeviceSynchronize() != cudaSuccess;
}
