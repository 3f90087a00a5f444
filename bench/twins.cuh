// Makes CUDA of tests/kernels/twins.cl. bench/twins appends the launches as LAUNCHES.
#define TWIN(name) extern "C" __global__ void name(const float *in, float *out)
#define SHARED __shared__
#define HELPER __device__
#define __global
#define barrier(flags) __syncthreads()
#define ALONG(vector, d) ((d) ? vector.y : vector.x)
#define get_local_id(d) ALONG(threadIdx, d)
#define get_global_id(d) (ALONG(blockIdx, d) * ALONG(blockDim, d) + ALONG(threadIdx, d))
#define get_global_size(d) (ALONG(gridDim, d) * ALONG(blockDim, d))
#include "../tests/kernels/twins.cl"

#define LAUNCH(name, gx, gy, lx, ly) name<<<dim3(gx / lx, gy / ly), dim3(lx, ly)>>>(in, out);

int main()
{
    float *in, *out;
    cudaMalloc(&in, 1 << 24);
    cudaMalloc(&out, 1 << 24);
    cudaMemset(in, 0, 1 << 24);
    LAUNCHES
    return cudaDeviceSynchronize() != cudaSuccess;
}
