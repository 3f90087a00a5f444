// Each kernel but the last is refused, for the name and at the line that its comment marks.
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>
#include <curand_kernel.h>
#include <mma.h>

#if __CUDACC_VER_MAJOR__ < 12 || !defined __NVCC_DIAG_PRAGMA_SUPPORT__
texture<float4, 1, cudaReadModeElementType> old;
__global__ void reference(float *out) { *out = tex1Dfetch(old, 0).x; } // tex1Dfetch
__global__ void waits(int *out) { *out = cudaDeviceSynchronize(); } // cudaDeviceSynchronize
#endif
__global__ void object(cudaTextureObject_t t, float *out) { *out = tex2D<float>(t, 0.5f, 0.5f); } // tex2D
__global__ void surfaces(cudaSurfaceObject_t s) { surf2Dwrite(1.0f, s, 0, 0); } // surf2Dwrite
__global__ void ticks(long long *out) { *out = clock64(); } // clock64
__global__ void allocates(void **out) { *out = malloc(4); } // malloc
__global__ void frees(int *p) { delete[] p; } // delete
__global__ void constructs(float4 **out) { *out = new float4; } // new
__global__ void draws(curandState *state, float *out) { *out = curand_uniform(state); } // curand_uniform
__global__ void bessel(float *x) { *x = j0f(*x); } // j0f
__global__ void copies(int *from) { __shared__ int to; __pipeline_memcpy_async(&to, from, 4); } // __pipeline_memcpy_async
__global__ void pipes() { auto pipe = cuda::make_pipeline(); pipe.producer_acquire(); } // make_pipeline
__global__ void counts(int *n) { cuda::atomic_ref<int, cuda::thread_scope_device>(*n).fetch_add(1); } // atomic_ref

__global__ void arrives()
{
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    init(&barrier, 32); // init
    barrier.arrive_and_wait();
}

__global__ void tensors(float *out)
{
    using namespace nvcuda;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::fill_fragment(sum, 0.0f); // fill_fragment
    wmma::store_matrix_sync(out, sum, 16, wmma::mem_row_major);
}

__global__ void plain(curandState *state, int *out)
{
    *out = sizeof *state;
}
