// Makes CUDA of the simple kernels that bench/racecheck.py is given, and times one launch.
#include <chrono>
#include <cstdio>
#include <fstream>
#include <vector>

typedef unsigned char uchar;
#define __kernel __device__
#define __global
#define __local
#define barrier(flags) __syncthreads()
#define atomic_add atomicAdd
#define atomic_inc(pointer) atomicAdd(pointer, 1U)
#define ALONG(vector, d) (size_t)((d) ? vector.y : vector.x)
#define get_local_id(d) ALONG(threadIdx, d)
#define get_local_size(d) ALONG(blockDim, d)
#define get_group_id(d) ALONG(blockIdx, d)
#define get_global_id(d) (get_group_id(d) * get_local_size(d) + get_local_id(d))
#define get_global_size(d) (ALONG(gridDim, d) * get_local_size(d))

// CUDA's own has no operators.
#define float2 Pair
struct Pair {
    float x, y;
    __device__ Pair(float both) : x(both), y(both) {}
    __device__ Pair(float x, float y) : x(x), y(y) {}
    __device__ Pair operator+(Pair other) const { return {x + other.x, y + other.y}; }
};

// Goes wherever the kernel wants a pointer of any type.
struct Pointer {
    void *address;
    template <typename T> __device__ operator T *() const { return (T *)address; }
};

// The data are the last bytes of a .npy file.
static Pointer load(const char *path, long bytes)
{
    std::vector<char> data(bytes);
    std::ifstream(path, std::ios::binary).seekg(-bytes, std::ios::end).read(data.data(), bytes);
    Pointer buffer;
    cudaMalloc(&buffer.address, bytes);
    cudaMemcpy(buffer.address, data.data(), bytes, cudaMemcpyHostToDevice);
    return buffer;
}

// Prints milliseconds. The first launch loads the code.
template <typename Launch> static int time_launches(int count, Launch launch)
{
    launch();
    cudaDeviceSynchronize();
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < count; i++)
        launch();
    bool failed = cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess;
    std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    printf("took %g\n", taken.count() / count);
    return failed;
}
