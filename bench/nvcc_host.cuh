// For bench/nvcc: a plain CUDA host. It reads each argument from the file NAME.in, and writes it to NAME.out.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace host {

struct Memory {
    void *address;
    size_t bytes;
    template <class T> operator T *() const { return static_cast<T *>(address); }
};
static std::map<std::string, Memory> memories;

static void must(cudaError_t code)
{
    if (code != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(code));
        std::exit(1);
    }
}

// Without an address, it is allocated.
static Memory load(const std::string &name, void *address = nullptr)
{
    if (memories.count(name))
        return memories[name];
    std::ostringstream file;
    file << std::ifstream(name + ".in").rdbuf();
    std::string contents = file.str();
    if (!address)
        must(cudaMalloc(&address, contents.size()));
    must(cudaMemcpy(address, contents.data(), contents.size(), cudaMemcpyHostToDevice));
    return memories[name] = {address, contents.size()};
}

template <class T> void *address_of(T &variable)
{
    void *address;
    must(cudaGetSymbolAddress(&address, variable));
    return address;
}

template <class T> void set(T &variable, T value)
{
    must(cudaMemcpyToSymbol(variable, &value, sizeof value));
}

template <class Launch> void save_outputs(Launch launch)
{
    launch();
    must(cudaGetLastError());
    must(cudaDeviceSynchronize());
    for (auto &[name, memory] : memories) {
        std::string contents(memory.bytes, 0);
        must(cudaMemcpy(contents.data(), memory.address, memory.bytes, cudaMemcpyDeviceToHost));
        std::ofstream(name + ".out") << contents;
    }
}

template <class Launch> void print_median_ms(Launch launch)
{
    cudaEvent_t start, end;
    must(cudaEventCreate(&start));
    must(cudaEventCreate(&end));
    std::vector<float> samples(51);
    for (float &ms : samples) {
        must(cudaEventRecord(start));
        launch();
        must(cudaEventRecord(end));
        must(cudaDeviceSynchronize());
        must(cudaEventElapsedTime(&ms, start, end));
    }
    std::sort(samples.begin(), samples.end());
    std::printf("%g\n", samples[samples.size() / 2]);
}

} // namespace host

// A buffer, and a variable.
#define B(name) host::load(#name)
#define V(name) host::load(#name, host::address_of(name))
using host::set;
