#!/usr/bin/env bats
# Timing through CUDA's own driver. PoCL poses as NVIDIA's device, and the driver is a stand-in.
load helpers

MEMORY=$KERNELS/cuda/memory.cu

setup_file() {
    cc -shared -fPIC -D_GNU_SOURCE "$KERNELS/faulty_driver.c" -o "$BATS_FILE_TMPDIR/faulty.so"
    cc -shared -fPIC "$KERNELS/cuda_driver.c" -o "$BATS_FILE_TMPDIR/libcuda.so.1"
    ln -s libcuda.so.1 "$BATS_FILE_TMPDIR/libnvrtc.so.13"
}

on_nvidia() {
    rm -f launches
    FAULT=nvidia LD_PRELOAD=$BATS_FILE_TMPDIR/faulty.so LD_LIBRARY_PATH=$BATS_FILE_TMPDIR \
        CUDA_LAUNCHES=$PWD/launches XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache profile "$@"
}

# launches 'LINE' OPTION...: every launch of memory.cu sees just that.
launches() {
    on_nvidia "$MEMORY" "${@:2}"
    expect_ok '.timed_as == "cuda", .time_ms.device.median == 0.25' || return
    [ "$(wc -l <launches)" -gt 2 ] && diff <(sort -u launches) - <<<"$1"
}

@test "each native launch gets its variables afresh" {
    launches '&variables<<<1x1x1, 4x1x1, 0>>> weights[3]=3 given[1]=20 shift=9 start=7 total=2' \
        -k variables -g 4 -l 4 --arg weights=iota --arg shift=9 --arg total=2 --save saved
    python -c 'import numpy; assert numpy.load("saved/out/total.npy").tolist() == [7]'
}

@test "pointers in structs and in variables lead to their buffers" {
    launches '&members<<<1x1x1, 4x1x1, 0>>> width=4 first[2]=2 second[0]=6 picks[1]=1 out=1' \
        -k members -g 4 -l 4 --arg 'pair.sides[0].elements=iota' --arg 'pair.sides[1].elements=6' \
        --arg pair.picks=iota --arg pair.sides.width=4
    launches '&through_variables<<<1x1x1, 4x1x1, 0>>> width=4 elements[5]=5 scratch=1' \
        -k through_variables -g 4 -l 4 --arg fixed.width=4 --arg fixed.elements=iota
}

@test "a native launch has its grid, its shared bytes and its aliases" {
    launches '&dynamic<<<3x2x1, 8x1x1, 64>>>' -k dynamic --grid 3x2 --block 8 --shared 64 --flush-cache
    launches '&any_memory<<<1x1x1, 4x1x1, 0>>> in-out=32' -k any_memory -g 4 -l 4 --arg in=@out+32
}

@test "NVRTC gets what the kernel needs, and no host code" {
    cat >k.cu <<'END'
#include <cuda_fp16.h>
#include <vector>
#include "absent.h"
using namespace absent;
std::vector<float> on_host;
enum { UNUSED, STEP };
const int other = 1, base = 2;
struct Cell {
    float value;
    void print() { printf("%f", value); }
    __device__ float twice() const { return 2 * value; }
};
__global__ void neighbour(int *out) { *out = 1; }
__global__ void __launch_bounds__(64, 2) k(float *out) { out[threadIdx.x] = Cell{base + STEP}.twice(); }
__global__ void k(int *out) { out[threadIdx.x] = 1; }
int main() { k<<<1, 1>>>(on_host.data()); }
END
    on_nvidia k.cu -k 'k(float*)' -g 4 -l 4 --keep kept
    expect_ok '.timed_as == "cuda"'
    contains "$(cat launches)" 'static_cast<void (*)(float*)>(&k)<<<'
    contains "$(cat kept/native.cu)" '#include <cuda_fp16.h>' 'launch_bounds(64, 2)' 'UNUSED, STEP' \
        'base = 2' 'float twice()'
    run -1 grep -E 'vector|namespace absent|on_host|print|neighbour|main' kept/native.cu
}

@test "where CUDA fails, the translation is timed, and a warning says why" {
    for fault in 'cuInit:could not start' 'nvrtcCompileProgram:the log' 'cuMemAlloc_v2:make a buffer' \
        'cuModuleGetFunction:find &dynamic' 'cuLaunchKernel:launch the kernel'; do
        CUDA_FAULT=${fault%:*} on_nvidia "$MEMORY" -k dynamic -g 8 -l 8
        expect_ok '.timed_as == "opencl", .time_ms.device.median != 0.25'
        contains "$(jq -r '.warnings[]' <<<"$output")" 'the times are of the translation' "${fault#*:}"
    done
}

@test "tune times every configuration natively, and does not resume with other times" {
    echo '__global__ void k(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }' >k.cu
    local options=(tune k.cu -g 64 --param 'block_size_x=16,32' --log log.jsonl)
    on_nvidia "${options[@]}"
    expect_ok '.timed_as == "cuda", [.results[].time_ms.median] == [0.25, 0.25]'
    contains "$(cat launches)" '<<<4x1x1, 16x1x1' '<<<2x1x1, 32x1x1'
    CUDA_FAULT=cuInit on_nvidia "${options[@]}"
    expect_failure input-error 'timed through NVRTC'
}

@test "registers and spills are those of the assembler's report, where there is one" {
    CUDA_LOG=$'ptxas info : Function properties for _Z1k\n 24 bytes stack frame, 12 bytes spill stores, 16 bytes spill loads\nptxas info : Used 200 registers' \
        on_nvidia explain "$MEMORY" -k dynamic -g 64 -l 64
    expect_ok '.resources == {registers: 200, spill_bytes: 12, source: "measured"}, .warp.occupancy.groups_per_unit == 5'
    local entry=$'ptxas info : Function properties for _Z1k\n 0 bytes spill stores\nptxas info : Used 200 registers\n'
    CUDA_LOG=$entry${entry/_Z1k/_Z1j} on_nvidia explain "$MEMORY" -k dynamic -g 64 -l 64
    expect_ok '.resources.source == "modelled"'
}
