// Running sums within each row of ROW integers.
#define ROW 256

// Launch one thread for each row.
__global__ void serial(const int *in, int *out)
{
    int start = (blockIdx.x * blockDim.x + threadIdx.x) * ROW, sum = 0;
    for (int i = start; i < start + ROW; i++)
        out[i] = sum += in[i];
}

// The running sum over each run of `width` threads, in a block of ROW.
__device__ int scan_threads(int sum, int width)
{
    __shared__ int sums[ROW];
    for (int reach = 1; reach < width; reach *= 2) {
        sums[threadIdx.x] = sum;
        __syncthreads();
        sum += threadIdx.x % width >= reach ? sums[threadIdx.x - reach] : 0;
        __syncthreads();
    }
    return sum;
}

// Launch one thread for each number.
__global__ void __launch_bounds__(ROW) doubling(const int *in, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = scan_threads(in[i], ROW);
}

// Launch one thread for each four numbers. A block takes four rows.
__global__ void __launch_bounds__(ROW) fours(const int4 *in, int4 *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int4 own = in[i];
    own.y += own.x;
    own.z += own.y;
    own.w += own.z;
    int before = scan_threads(own.w, ROW / 4) - own.w;
    out[i] = make_int4(before + own.x, before + own.y, before + own.z, before + own.w);
}

int main()
{
    const int n = 1 << 23;
    int *in, *out;
    cudaMalloc(&in, n * sizeof(int));
    cudaMalloc(&out, n * sizeof(int));
    cudaMemset(in, 0, n * sizeof(int));
    serial<<<n / ROW / ROW, ROW>>>(in, out);
    doubling<<<n / ROW, ROW>>>(in, out);
    fours<<<n / ROW / 4, ROW>>>((int4 *)in, (int4 *)out);
    return cudaDeviceSynchronize() != cudaSuccess;
}
