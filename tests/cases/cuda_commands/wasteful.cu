// Scattered accesses, bank conflicts, crowded atomics and divergence.
__global__ void wasteful(const float *in, float *out, int *count)
{
    __shared__ float tile[48 * 32];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x * 32] = in[i * 32];
    __syncthreads();
    float x = tile[(threadIdx.x ^ 1) * 32];
    for (int step = 0; step < threadIdx.x % 8 * 8; step++)
        x = x * x + 0.1f;
    out[i] = x;
    atomicAdd(count, 1);
}
