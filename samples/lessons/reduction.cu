// Four ways to add up n integers. Each is meant to be quicker on a GPU than the one before.
#define BLOCK 256

// Launch about a thousand threads.
__global__ void few(const int *in, int *sum, int n)
{
    int own = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        own += in[i];
    atomicAdd(sum, own);
}

// Launch n threads for this one and the next.
__global__ void atomics(const int *in, int *sum, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(sum, in[i]);
}

__device__ void add_block(int own, int *sum)
{
    __shared__ int partial[BLOCK];
    partial[threadIdx.x] = own;
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        atomicAdd(sum, partial[0]);
}

__global__ void __launch_bounds__(BLOCK) tree(const int *in, int *sum, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    add_block(i < n ? in[i] : 0, sum);
}

// Launch enough to fill the GPU, such as 1,024 blocks.
__global__ void __launch_bounds__(BLOCK) strided(const int *in, int *sum, int n)
{
    int own = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        own += in[i];
    add_block(own, sum);
}

int main()
{
    const int n = 1 << 23;
    int *in, *sum;
    cudaMalloc(&in, n * sizeof(int));
    cudaMalloc(&sum, sizeof(int));
    cudaMemset(in, 0, n * sizeof(int));
    cudaMemset(sum, 0, sizeof(int));
    few<<<4, BLOCK>>>(in, sum, n);
    atomics<<<n / BLOCK, BLOCK>>>(in, sum, n);
    tree<<<n / BLOCK, BLOCK>>>(in, sum, n);
    strided<<<1024, BLOCK>>>(in, sum, n);
    return cudaDeviceSynchronize() != cudaSuccess;
}
