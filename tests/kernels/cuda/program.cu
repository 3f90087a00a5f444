// A whole program, with what C++ allows around and in its kernels.
#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <vector>

namespace shapes {

struct Base {
    int offset;
};

class Line : public Base {
  public:
    static const int limit = 1'000;
    __host__ __device__ Line(int slope = 1) : Base{0}, slope(slope) {}
    __device__ int operator()(int x) const { return slope * x + offset; }
    void print() const { std::printf(R"(line "{%d")", slope); }
    int slope;
};

template <class T, int FACTOR> __global__ void __launch_bounds__(64) scale(T *out, const T *in)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * FACTOR;
}

} // namespace shapes

template <class T> __global__ void never_launched(T *out)
{
    out[threadIdx.x] = sizeof(T);
}

template <class Function> __global__ void apply(int *out, Function f)
{
    out[threadIdx.x] = f(threadIdx.x);
}

extern "C" __global__ void with_lambda(int *out, int n)
{
    auto twice = [&](int x) { return 2 * x + n; };
    out[threadIdx.x] = twice(twice(threadIdx.x));
}

// OpenCL C has a keyword and a built-in of these names.
static __global__ void kernel(int *out) { out[threadIdx.x] = warpSize; }
__global__ void dot(int *out) { out[threadIdx.x] = 1; }
__global__ void dot(float *out) { out[threadIdx.x] = 2; }

__global__ void places(unsigned *out)
{
    dim3 block = blockDim;
    uint3 own = threadIdx;
    unsigned first = (blockIdx.y * gridDim.x + blockIdx.x) * block.x * block.y;
    out[first + own.y * block.x + own.x] = blockIdx.y * 1000 + blockIdx.x * 100 + own.y * 10 + own.x;
}

template <class T> void launch(T *out, const T *in)
{
    shapes::scale<T, 3><<<4, 64>>>(out, in);
}

int main()
try {
    std::vector<int> host(256);
    int *out;
    if (cudaMalloc(&out, host.size() * sizeof(int)) != cudaSuccess)
        throw std::runtime_error("no memory");
    launch(out, out);
    shapes::scale<float, 2><<<dim3(4), dim3(64), 0, 0>>>(nullptr, nullptr);
    apply<<<1, 8>>>(out, shapes::Line(2));
    kernel<<<1, 8>>>(out);
} catch (const std::exception &) {
    return 1;
}
