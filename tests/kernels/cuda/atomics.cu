// Every atomic function, from 256 threads in blocks of 64. No result depends on their order.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// Older programs have their own.
#if defined __CUDA_ARCH__ && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *to, double value)
{
    return *to = -1;
}
#endif

__global__ void integers(int *s, unsigned *u, long long *l, unsigned long long *m, unsigned short *h, int *tickets)
{
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    tickets[atomicAdd(&s[0], 1)] = 1;
    atomicSub(&s[1], i);
    atomicMin(&s[2], 7 - i);
    atomicMax_system(&s[3], i - 7);
    atomicAdd(&s[5], atomicExch(&s[4], 5) == 0);
    atomicAdd(&s[7], atomicCAS(&s[6], 0, 9) == 0);
    atomicInc(&u[0], 99);
    atomicDec(&u[1], 99);
    atomicOr(&u[2], 1u << i % 20);
    atomicXor(&u[3], i * i);
    atomicAnd(&s[2], ~4);
    atomicMax(&u[4], (unsigned)i << 24);
    atomicMin(&l[0], -((long long)i << 32));
    atomicAdd(&m[0], (unsigned long long)i << 32);
    atomicMax(&m[1], (unsigned long long)i << 56);
    atomicOr(&m[2], 1ull << i % 40);
    atomicCAS(&m[3], 0, 1ull << 40);
    atomicExch(&m[4], 1ull << 50);
    for (unsigned short seen = 0, wanted = 1; seen != wanted;) {
        wanted = seen;
        seen = atomicCAS(&h[i % 3], wanted, (unsigned short)(wanted + 700));
    }
}

__global__ void floats(float *f, double *d, float2 *f2, float4 *f4, half *h, half2 *h2, nv_bfloat16 *b, nv_bfloat162 *b2,
                       int *tickets)
{
    __shared__ float block_sum;
    __shared__ half block_halves[2];
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (threadIdx.x == 0)
        block_sum = block_halves[0] = block_halves[1] = 0;
    __syncthreads();
    atomicAdd_block(i % 2 ? &block_sum : &f[2 + blockIdx.x], i);
    atomicAdd(&block_halves[i % 2], half(1 + i % 2));
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(&f[6], block_sum + __half2float(block_halves[1]));
    tickets[(int)atomicAdd(&f[0], 1.0f)] = 1;
    atomicExch(&f[1], 2.5f);
    atomicAdd(&d[0], 1 + i * 0x1p-40);
    atomicAdd(f2, make_float2(1, -2));
    atomicAdd(f4, make_float4(1, 2, 3, i));
    atomicAdd(&h[i % 3], half(0.5f));
    atomicAdd(h2, half2(1, -2));
    atomicAdd(&b[i % 3], nv_bfloat16(0.5f));
    atomicAdd(b2, nv_bfloat162(1, -2));
}

__global__ void add_double(double *d)
{
    atomicAdd(d, 1.0);
}
