#!/usr/bin/env bats
# The front end for CUDA: whole files, the kernels in them, and what they get from their host.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

PROGRAM=$KERNELS/cuda/program.cu
MEMORY=$KERNELS/cuda/memory.cu

# The tests compile the same two files again and again.
share_cache() {
    export XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache
}

# gives NAME 'VALUE...' FILE OPTION...: the timed translation leaves these values in that argument.
gives() {
    local name=$1 values=$2
    shift 2
    profile "$@" --save saved
    expect_ok '.language == "cuda", .timed_as == "opencl", .time_ms.device.median > 0' || return
    python -c 'import sys, numpy
got = numpy.load(f"saved/out/{sys.argv[1]}.npy").ravel().tolist()
assert got == [float(word) for word in sys.argv[2].split()], got' "$name" "$values"
}

kernel_names() {
    oclude inspect "$@" --format json | jq -r '[.kernels[].name] | join("; ")'
}

@test "a whole program lists its kernels and the instances that it launches" {
    share_cache
    [ "$(kernel_names "$PROGRAM")" = "shapes::scale<float, 2>; shapes::scale<int, 3>; never_launched; \
apply<shapes::Line>; with_lambda; kernel; dot(int*); dot(float*); places" ]
}

@test "-k takes a name as far as it is needed, and asks for other instances" {
    share_cache
    gives out '0 3 6 9' "$PROGRAM" -k 'scale<int,3>' -g 4 --arg in=iota
    expect '.kernel == "shapes::scale<int, 3>"'
    gives out '0 5 10 15' "$PROGRAM" -k 'shapes::scale<short, FIVE>' -DFIVE=5 -g 4 --arg in=iota
    expect '.kernel == "shapes::scale<short, 5>", arg("out").bytes == 8'
    gives out '2 2' "$PROGRAM" -k 'dot(float *)' -g 2 -l 2
    profile "$PROGRAM" -k scale
    expect_failure input-error "can mean any of" "shapes::scale<int, 3>"
    profile "$PROGRAM" -k never_launched
    expect_failure input-error "program.cu:30" "-k 'never_launched<"
    profile "$PROGRAM" -k 'never_launched<int, 1>'
    expect_failure compile-error never_launched
    profile "$PROGRAM" -k 'never_launched<int>; int x'
    expect_failure input-error "no kernel"
}

@test "classes, lambdas and the positions of threads give their values" {
    share_cache
    gives out '10 13 16' "$PROGRAM" -k apply -g 3 -l 3 --arg f.slope=3 --arg f.offset=10
    gives out '3 7 11' "$PROGRAM" -k with_lambda -g 3 -l 3 --arg n=1 -O0
    gives out '32 32' "$PROGRAM" -k kernel -g 2 -l 2
    gives out '0 1 10 11 100 101 110 111 1000 1001 1010 1011 1100 1101 1110 1111' "$PROGRAM" -k places -g 4x4 -l 2x2
}

@test "a launch keeps to __launch_bounds__" {
    share_cache
    profile "$PROGRAM" -k 'scale<float,2>' -i
    expect_ok '.launch.local == [64], count("fmul") == 4096, .counts.flops == 4096'
    profile "$PROGRAM" -k 'scale<float,2>' -l 128
    expect_failure device-limit __launch_bounds__ 64
    profile "$PROGRAM" -k places -g 2048 -l 2048
    expect_failure device-limit 1024
}

@test "variables are arguments, which start as declared or as --arg says" {
    share_cache
    local options=("$MEMORY" -k variables -g 4 -l 4 --arg weights=iota --arg shift=100)
    gives out '119 131 144 127' "${options[@]}"
    expect '[.args[].name] == ["out", "weights", "shift", "given", "total", "start"],
            arg("weights").elements == 4, arg("weights").space == "constant", arg("given").contents == "declared",
            count("load constant") == 12, .checks.races == "none"'
    gives total 5 "${options[@]}"
    gives out '103 105 108 111' "${options[@]}" --arg given=ones --arg start=0 -O0
    local repeat
    mapfile -t repeat < <(jq -r '.repeat[]' <<<"$output")
    gives out '103 105 108 111' "$MEMORY" -k variables "${repeat[@]}"
    profile "${options[@]}" --size weights=5
    expect_failure input-error "declares 'weights' with 4 elements"
}

@test "the pointers in a struct or a variable get buffers, which are guarded" {
    share_cache
    local options=("$MEMORY" -k members -g 2 -l 2 --arg 'pair.sides[0].elements=iota' --arg pair.sides.width=10
        --arg 'pair.sides[1].elements=iota' --arg pair.picks=100)
    gives out.elements '110 111' "${options[@]}"
    profile "${options[@]}" --size 'pair.sides[1].elements=100'
    expect_failure out-of-bounds "memory.cu:31" "pair.sides[1].elements[100]"
    gives scratch '8 9' "$MEMORY" -k through_variables -g 2 -l 2 --arg fixed.width=8 --arg fixed.elements=iota
    profile "$MEMORY" -k rows
    expect_failure unsupported "'table' holds pointers"
}

@test "all extern __shared__ arrays are one, as large as the kernel needs" {
    share_cache
    gives out '3 2 1 0' "$MEMORY" -k dynamic -g 4 -l 4
    expect '(.args | length) == 2, .args[1].space == "local", .checks.races == "none"'
}

@test "one pointer can lead to any memory" {
    share_cache
    gives out '1 50 200 20' "$MEMORY" -k any_memory -g 4 -l 4 --arg in=iota --arg out=0
    expect 'count("load constant") >= 1, count("load local") == 1'
}

@test "vectors have CUDA's layout, and move in one piece" {
    share_cache
    gives out '3 12 21 0.5' "$MEMORY" -k vectors -g 1 --arg in=iota --arg size=10,20 --arg mixed.plain=0.5
    expect 'count("load global") == 2, count("store global") == 1, arg("mixed").bytes == 48'
}

@test "errors in host code and missing headers stop no kernel" {
    cat >k.cu <<'EOF'
#include <no_such_library.h>
#include "../nor/this.h"
Handle handle;
struct Timer {
    Clock started;
    void stop() { started.stop(); }
};
struct Point {
    int x;
    __device__ int twice() const { return 2 * x; }
    void show(Stream &to) const { to << x; }
};
template <int N> __global__ void fill(int *out, Point p) { out[threadIdx.x] = N + p.twice(); }
template <int N> void run(int *out) { fill<N><<<1, 2>>>(out, Point()); }
int main() {
    Timer timer;
    open(&handle);
    fill<1><<<1, 2>>>(nullptr, Point());
    run<2>(nullptr);
}
EOF
    [ "$(kernel_names k.cu)" = "fill<1>; fill<2>" ]
    gives out '12 12' k.cu -k 'fill<2>' -g 2 -l 2 --arg p=5
    contains "$stderr" "'no_such_library.h', '../nor/this.h'"
}

@test "a kernel is refused for its own errors, and for those in what it uses" {
    cat >k.cu <<'EOF'
__device__ float pick(float x) { return x * SCALE; }
__device__ double pick(double x) { return x; }
struct Holder { Unknown member; int value; };
__device__ int fall(int n) { return n < 2 ? n : fall(n - 1) + fall(n - 2); }
__device__ int elsewhere(int n);
__global__ void overloaded(float *a) { a[0] = pick(a[1]); }
__global__ void typed(Holder *a) { a->value = 1; }
__global__ void own(int *a) { a[0] = 1 }
__global__ void good(int *a) { a[threadIdx.x] = 4; }
__global__ void parent(int *a) { good<<<1, 1>>>(a); }
__global__ void assembly(int *a) { asm("mov.u32 %0, %%laneid;" : "=r"(a[0])); }
__global__ void recursive(int *a) { a[0] = fall(a[1]); }
__global__ void unlinked(int *a) { a[0] = elsewhere(a[1]); }
namespace other { __device__ int pick(int x) { return x + 1; } }
__global__ void namesake(int *a) { a[threadIdx.x] = other::pick(4); }
EOF
    gives a '5 5' k.cu -k namesake -g 2 -l 2
    gives a '4 4' k.cu -k good -g 2 -l 2
    while IFS='|' read -r kernel wanted line words; do
        profile k.cu -k "$kernel"
        expect_failure "$wanted" "k.cu:$line" "$words"
        expect ".error.line == $line"
    done <<'EOF'
overloaded|compile-error|1|SCALE
typed|compile-error|3|Unknown
own|compile-error|8|expected ';'
parent|unsupported|10|launching a kernel from the device
assembly|unsupported|11|inline assembly
recursive|unsupported|4|calls itself
unlinked|compile-error|13|'elsewhere' is declared but never defined
EOF
}

@test "the cache follows headers that change or appear, and a header beside the file hides a stand-in" {
    printf '#include "cuda.h"\n#include "late.h"\n#ifndef LATE\n#define LATE 0\n#endif\n' >k.cu
    echo '__global__ void k(int *a) { a[0] = OWN + LATE; }' >>k.cu
    echo '#define OWN 1' >cuda.h
    gives a 1 k.cu -g 1
    gives a 1 k.cu -g 1
    expect .cached
    echo '#define OWN 2' >cuda.h
    gives a 2 k.cu -g 1
    echo '#define LATE 10' >late.h
    gives a 12 k.cu -g 1
    [[ $stderr != *late.h* ]]
}

@test "the search keeps to assertions, and one that fails is named by its line" {
    cat >k.cu <<'EOF'
#include <cassert>
__global__ void k(int *a, int n)
{
    assert(blockDim.x == 64);
    assert(n > 0);
    a[blockIdx.x * blockDim.x + threadIdx.x] = n;
}
EOF
    profile k.cu -i
    expect_ok '.launch.local == [64]'
    profile k.cu -l 64 --arg n=0
    expect_failure assertion-failed k.cu:5 "n=0"
    profile k.cu -l 32
    expect_failure assertion-failed k.cu:4
}

@test "a trap in OpenCL C is a failed assertion too" {
    profile_source -g 64 -l 64 --arg n=10 <<'EOF'
kernel void k(global int *out, uint n) {
    if (get_global_id(0) >= n) __builtin_trap();
    out[get_global_id(0)] = 7;
}
EOF
    expect_failure assertion-failed k.cl:2 __builtin_trap
}

@test "#pragma unroll takes macros as they stand on its line" {
    cat >k.cu <<'END'
#define TWICE(x) (2 * x)
#define STEP 2
template <int N> __global__ void k(int *out, int n)
{
#pragma unroll TWICE(STEP)
    for (int i = 0; i < n; i++) out[i] = i;
#undef STEP
#pragma unroll N
    for (int i = 0; i < n; i++) out[n + i] = GIVEN;
#pragma unroll GIVEN
    for (int i = 0; i < n; i++) out[2 * n + i] = 1;
}
END
    run -0 oclude inspect k.cu -k 'k<2>' -DGIVEN=3 --emit preprocessed
    [ "$(grep '^#pragma' <<<"$output" | tr -d ' ' | paste -s)" = $'#pragmaunroll(2*2)\t#pragmaunrollN\t#pragmaunroll3' ]
    gives out '0 1 3 3 1 1' k.cu -k 'k<2>' -DGIVEN=3 -g 1 --arg n=2
}

@test "arithmetic is not vectorised, as it is not for OpenCL" {
    echo '__global__ void k(int *v) { v[8] = v[0] ^ v[1] ^ v[2] ^ v[3] ^ v[4] ^ v[5] ^ v[6] ^ v[7]; }' >k.cu
    run -0 oclude inspect k.cu --emit ir
    [ "$(grep -c '= xor i32 ' <<<"$output")" -eq 7 ]
}

@test "a block has only the dimensions that the kernel asks for" {
    echo '__global__ void __launch_bounds__(96) k(int *out) {
        out[(blockIdx.y * gridDim.x + blockIdx.x) * 96 + threadIdx.x] = 1; }' >k.cu
    profile k.cu -i
    expect_ok '.launch.local[0] > 32, .launch.local[1] == 1'
}

@test "a header beside the file does not hide the system's" {
    echo '#error not this one' >time.h
    echo '__global__ void k(int *out) { *out = 1; }' >k.cu
    [ "$(kernel_names k.cu)" = k ]
}

@test "a costly kernel still gets the small block that its shared memory is for" {
    cat >k.cu <<'END'
__global__ void k(int n, const float *in, float *out) {
    __shared__ float tile[512];
    float sums[64] = {};
    for (int step = 0; step < n; step += 8) {
        for (int i = 0; i < 8; i++)
            tile[threadIdx.x * 8 + i] = in[step + i + threadIdx.x * n];
        __syncthreads();
        for (int row = 0; row < 8; row++)
#pragma unroll
            for (int i = 0; i < 64; i++)
                sums[i] += tile[row * 64 + i];
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 64; i++)
        out[((blockIdx.y * gridDim.x + blockIdx.x) * 64 + i) * n + threadIdx.x] += sums[i];
}
END
    profile k.cu -i -x 120
    expect_ok '.launch.local == [64, 1]'
}
