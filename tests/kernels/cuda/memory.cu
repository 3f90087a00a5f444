// What a kernel gets from its host besides its parameters.
struct Matrix {
    int width;
    float *elements;
};

struct Pair {
    Matrix sides[2];
    const int *picks;
};

__constant__ float weights[4];
__constant__ int shift;
__constant__ float given[3] = {10, 20, 30};
__constant__ Matrix fixed;
__device__ int total;
__device__ int start = 7;
__device__ float *scratch;
__device__ const int primes[] = {2, 3, 5, 7};

__global__ void variables(float *out)
{
    int i = threadIdx.x;
    out[i] = weights[i % 4] + given[i % 3] + shift + start + primes[i % 4];
    if (i == 0)
        total += 5;
}

__device__ float at(Matrix m, int row, int column)
{
    return m.elements[row * m.width + column];
}

__global__ void members(Matrix out, const Pair pair)
{
    int i = threadIdx.x;
    out.elements[i] = at(pair.sides[0], 1, i) + at(pair.sides[1], 0, pair.picks[i]);
}

__global__ void through_variables()
{
    scratch[threadIdx.x] = at(fixed, 1, threadIdx.x);
}

template <class T> __device__ T *shared_memory()
{
    extern __shared__ unsigned char bytes[];
    return reinterpret_cast<T *>(bytes);
}

__global__ void dynamic(int *out)
{
    extern __shared__ int cells[];
    __shared__ int last;
    cells[threadIdx.x] = threadIdx.x;
    if (threadIdx.x == 0)
        last = blockDim.x - 1;
    __syncthreads();
    out[threadIdx.x] = shared_memory<int>()[last - threadIdx.x];
}

// One pointer for each of four memories.
__global__ void any_memory(float *out, const float *in)
{
    __shared__ float tile[4];
    float own[2] = {out[threadIdx.x] + 100, 200};
    tile[threadIdx.x] = 50;
    __syncthreads();
    const float *places[] = {in, tile, own, given};
    out[threadIdx.x] = places[threadIdx.x][1];
}

struct Mixed {
    char tag;
    float3 plain;
    float4 aligned;
    short2 pair;
};

__global__ void vectors(Mixed *mixed, float4 *out, const float4 *in, int2 size)
{
    float4 v = in[threadIdx.x];
    out[threadIdx.x] = make_float4(v.w, v.z + size.x, v.y + size.y, v.x + mixed[threadIdx.x].plain.z);
}

__global__ void rows(float **table)
{
    table[blockIdx.x][threadIdx.x] = 1;
}
