// Each kernel draws another message.
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void unordered(float *a)
{
    __shared__ float tile[64];
    tile[threadIdx.x] = ID;
    a[ID] = tile[63 - threadIdx.x];
}

__global__ void total(float *a) { a[0] += ID; }

__global__ void same_value(float *a) { a[0] = 1; }

__global__ void unwritten(float *a)
{
    __shared__ float tile[64];
    float sums[2];
    sums[0] = 1;
    a[ID] = tile[threadIdx.x];
    a[ID + 128] = sums[threadIdx.x % 2];
}

__global__ void overrun(float *a)
{
    __shared__ float tile[8];
    tile[threadIdx.x] = 1;
    a[ID] = tile[threadIdx.x];
}

__global__ void misaligned(float *a) { *(float4 *)(a + 8 * ID + 1) = make_float4(1, 2, 3, 4); }

__global__ void idle(float *a) {}

__global__ void huge(float *a)
{
    __shared__ float tile[1 << 26];
    tile[threadIdx.x] = ID;
    __syncthreads();
    a[ID] = tile[threadIdx.x ^ 1];
}
