// Kernels of every standing: an instance, a template without one, a plain one, and two refused.
namespace ops {
template <typename T, int BY> __global__ void scale(const T *in, T *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = BY * in[i];
}
}

template <int N> __global__ void unused(int *a) { a[threadIdx.x] = N; }

__constant__ float weights[2] = {2, 3};

__global__ void __launch_bounds__(128) reverse(float *a)
{
    extern __shared__ float stage[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    stage[threadIdx.x] = a[i] * weights[1];
    __syncthreads();
    a[i] = stage[blockDim.x - 1 - threadIdx.x];
}

#ifdef REFUSED
__global__ void broken(float *a) { a[0] = nothing; }
__global__ void assembly(int *a) { asm("mov.u32 %0, %%laneid;" : "=r"(a[0])); }
#endif

int main() { ops::scale<float, 2><<<4, 64>>>(nullptr, nullptr); }
