// C++'s overloads, with and without the standard headers.
#include <assert.h>
#include <new>
#ifdef WITH_HEADERS
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <cuda/std/type_traits>
#include <device_launch_parameters.h>
#include <limits>
#include <math.h>
using namespace std;
static_assert(cuda::std::is_same<uint, unsigned>::value);
#endif

template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;
#define IS(T, ...) static_assert(same<T, decltype(__VA_ARGS__)>)

// It has the mangled name of the built-in that __popc calls.
__device__ unsigned popcount(unsigned x)
{
    return __popc(x) + 100;
}

struct Counter {
    int count;
    __device__ Counter(int start) : count(start + 1) {}
    __device__ int *never_called() { return new int; }
};

__host__ __device__ float anywhere(float x)
{
    return sqrt(x) + std::abs(-x) + max(x, 1.0f);
}

// With x = 4 and n = 3.
__global__ void overloads(float x, int n, double *out)
{
    IS(float, sqrt(x)); IS(float, std::exp(x)); IS(double, sqrt(n)); IS(double, pow(x, 2.0)); IS(float, abs(x));
    IS(double, max(x, 1.0)); IS(unsigned, min(n, 1u)); IS(long, abs(1l)); IS(bool, std::isnan(x)); IS(float, rsqrt(x));
    IS(double, pow(x, n)); IS(double, std::pow(x, n));
    int sum = 0, words[3];
    for (int each : {1, n, 5})
        sum += each;
    memset(words, 0, sizeof words);
    memcpy(words + 1, &n, sizeof n);
    assert(words[1] == n);
    double values[] = {
        std::sqrt(x), sqrt((double)(n * n)), pow(x, n), std::pow(2.0, n), std::fabs(-x), abs(-x - 0.5f), (double)std::abs(-n),
        std::fmax(x, 5.0f), max(x, 4.5), (double)min(-n, 1u), (double)std::lround(x + 0.5f), (double)std::isinf(x / 0),
        (double)(words[0] + words[1] + words[2]), (double)(new (words) Counter(n))->count, (double)sum,
        (double)popcount(n), anywhere(x), (double)(INT_MAX - (ushort)n),
#if !defined __NVCC_DIAG_PRAGMA_SUPPORT__ || defined __CUDACC_RELAXED_CONSTEXPR__
        // nvcc needs --expt-relaxed-constexpr for these.
        std::max(x, 7.0f), (double)std::min<int>(n, x), std::numeric_limits<float>::epsilon(), std::log2(n + 5),
#endif
    };
    for (double value : values)
        *out++ = value;
}

__global__ void counted(const float *in, float *out)
{
    float x = in[threadIdx.x];
    out[threadIdx.x] = sqrtf(x) + __expf(x) + erfinvf(x) + __fadd_rz(x, x) + __fmaf_ru(x, x, x) + __float2int_rd(x);
    atomicAdd(out + 32, x);
}

__global__ void asserts(int *in)
{
    assert(in[0] == 1);
    in[0]++;
}

// Nothing here may cost a warning.
const float root = sqrtf(2);
cudaDeviceProp properties;
cudaEvent_t events[2];
cudaError_t upload(cudaPitchedPtr to, cudaExtent extent, cudaMemcpyKind kind, cudaStream_t stream);

template <int N> __global__ void fill(int *out)
{
    out[0] = N;
}

int main()
{
    int *out, blocks;
    float milliseconds;
    if (cudaMalloc(&out, 4) != cudaSuccess || cudaGetDeviceProperties(&properties, 0))
        return cudaGetErrorString(cudaGetLastError())[0];
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, fill<2>, properties.maxThreadsPerBlock, 0);
    cudaFuncSetAttribute(fill<2>, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024);
    fill<2><<<min(blocks, 4), 1>>>(out);
    cudaMemcpy(&blocks, out, 4, cudaMemcpyDeviceToHost);
    cudaEventElapsedTime(&milliseconds, events[0], events[1]);
    return cudaFree(out);
}
