#!/usr/bin/env bats
# The printed kernel means what the original means, all over the language.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

kernels_of() {
    oclude inspect "$@" --format json | jq -r '.kernels[].name'
}

same_outputs() {
    local file=$1 count=0
    shift
    for kernel in $(kernels_of "$file"); do
        echo "$kernel"
        oracle compare outputs "$file" -k "$kernel" -n 256 "$@"
        count=$((count + 1))
    done
    [ $count -gt 0 ]
}

# expect_saved EXPRESSION: `out` is the saved output of that name, and `i` counts 64 work-items.
expect_saved() {
    python -c "import numpy as np; i = np.arange(64); out = np.load('saved/out/out.npy'); assert np.all($1), out"
}

@test "each work-item has its own copy of a struct argument, although PoCL's kernels share one" {
    cat >k.cl <<'END'
typedef struct { uint words[2]; long spare[2]; } Pair;
kernel void k(global uint *out, Pair pair)
{
    size_t i = get_global_id(0);
    pair.words[i % 2] += i;
    out[i] = pair.words[0];
}
END
    for least in inf 0; do
        OCLUDE_LEAN_FROM=$least profile k.cl -g 64 -l 8 --arg pair.words=100 -i --save saved
        expect_ok
        expect_saved 'out == 100 + i * (1 - i % 2)'
    done
}

@test "corners of the language give the original's outputs at -O0" {
    same_outputs "$KERNELS/language.cl" -O0
}

@test "corners of the language give the original's outputs at -O3" {
    same_outputs "$KERNELS/language.cl" -O3
    # The kernels are there to make the optimiser produce these.
    contains "$(oclude inspect "$KERNELS/language.cl" -O3 --emit ir | grep -oE 'i65|<64 x i8>|llvm\.[a-z.]+' | sort -u)" \
        i65 "<64 x i8>" llvm.memmove llvm.fshl llvm.umul.with.overflow
}

@test "every sample is valid under Oclgrind and has the original's output" {
    each_sample valid,outputs
}

@test "images and samplers give the original's outputs" {
    for kernel in samplers buffers volumes queries; do
        oracle compare outputs "$KERNELS/images.cl" -k $kernel -n 256 -O0
        oracle compare outputs "$KERNELS/images.cl" -k $kernel -n 256 -O2
    done
    # The independent host cannot make arrays of 1-D images.
    profile "$KERNELS/images.cl" -k lines -g 64 -i --save saved
    expect_ok
    expect_saved '(out == np.load("saved/in/in.npy")[(i + 1) % 64] - np.load("saved/in/layers.npy")[i % 6, i])[:63]'
}

# The driver's compiler may lack the built-in, so the kernel has its own answer.
@test "llvm.is.fpclass tells the ten classes apart" {
    cat >k.cl <<'END'
int class_of(float x)
{
    uint size = as_uint(x) & 0x7fffffff;
    if (size > 0x7f800000)
        return size >> 22 & 1;
    int rank = size == 0 ? 0 : size < 0x800000 ? 1 : size < 0x7f800000 ? 2 : 3;
    return as_int(x) < 0 ? 5 - rank : 6 + rank;
}
#if __has_builtin(__builtin_isfpclass)
#define BIT(k) __builtin_isfpclass(x, 1 << k) << k
#else
#define BIT(k) (class_of(x) == k) << k
#endif
__kernel void k(__global int2 *out)
{
    uint i = get_global_id(0), edges[] = {0, 0x800000, 0x7f800000, 0x7fc00000};
    float x = as_float((edges[i % 4] + i / 4 % 3 - 1) ^ i / 12 << 31);
    int found = BIT(0) | BIT(1) | BIT(2) | BIT(3) | BIT(4) | BIT(5) | BIT(6) | BIT(7) | BIT(8) | BIT(9);
    out[i] = (int2)(found, 1 << class_of(x));
}
END
    for level in -O0 -O3; do
        profile k.cl -g 64 -i $level --save saved
        expect_ok
        expect_saved '(out[:, 0] == out[:, 1]) & (len(set(out[:, 1])) == 10)'
    done
}

@test "samplers are printed by name, since drivers number them differently" {
    contains "$(oclude inspect "$KERNELS/images.cl" -k samplers --emit printed)" \
        "CLK_NORMALIZED_COORDS_TRUE|CLK_ADDRESS_REPEAT|CLK_FILTER_NEAREST"
}

@test "random kernels have Oclgrind's outputs" {
    oracle random_kernels --own-clang {10..13}
}

@test "bytes moved include copies, vector accesses, atomics and pixels" {
    local launch=(-g 256 -l 64 -i)
    profile "$CASES/valid/async_copy.cl" "${launch[@]}"
    expect_ok '.counts.bytes | [.global_read, .global_written, .local_read, .local_written] == [1024, 1024, 2048, 2048]'
    profile "$CASES/valid/vload_vstore.cl" "${launch[@]}"
    expect_ok '.counts.bytes == {global_read: (256 * 32), global_written: (256 * 20)}'
    profile "$CASES/valid/atomics.cl" "${launch[@]}"
    expect_ok '.counts.bytes.global_read == 256 * 12 + 64 * 4, .counts.bytes.global_written == 256 * 8 + 64 * 4'
    profile "$CASES/valid/struct_copy.cl" "${launch[@]}" -O0
    expect_ok '.counts.bytes.global_read == 256 * 28, .counts.bytes.global_written == 256 * 28'
    profile "$CASES/valid/image_sampler.cl" "${launch[@]}" --arg picture=CL_R,CL_UNORM_INT16 --size picture=8x4
    expect_ok '.counts.bytes.global_read == 256 * 2 * 2, arg("picture").bytes == 64'
}

@test "a copy of varying length counts its bytes" {
    profile_source -g 64 -i <<'END'
__kernel void k(__global int *out)
{
    size_t length = get_global_id(0);
    for (size_t i = 0; i < length; i++)
        out[i] = 0;
}
END
    expect_ok '.counts.calls["llvm.memset"] == 63, .counts.bytes.global_written == 4 * 63 * 32'
}

@test "flops count lanes, and a fused multiply-add as two" {
    profile_source -g 64 -i <<'END'
__kernel void k(__global float4 *v)
{
    float4 x = v[get_global_id(0)];
    v[get_global_id(0)] = sqrt(x * x + x) / dot(x, x);
}
END
    expect_ok '.counts.flops == 64 * (8 + 4 + 7 + 4)'
}

@test "printf goes to stderr once, and never into the JSON" {
    profile "$CASES/valid/printf_output.cl" -g 256 -l 64 -s 2
    expect_ok '.counts.calls.printf == 4'
    [ "$(sort <<<"$stderr")" = "$(printf '{"group": %d, "lanes": [1,2,3,4]} 100%%\n' 0 1 2 3)" ]
}

@test "generic pointers are counted under their true space" {
    for language in CL2.0 CL3.0; do
        profile "$CASES/valid/generic_pointer.cl" -g 256 -l 64 -cl-std=$language -O0 -i
        expect_ok 'count("load global") == 256, count("load local") == 256, count("load generic") == 0'
    done
    local launch=(-cl-std=CL2.0 -g 64 -l 64 -i --save saved)
    for level in -O2 -O0; do
        profile "$KERNELS/newer.cl" -k mixed_spaces "${launch[@]}" $level
        expect_ok
        expect_saved 'out[64:] == np.array([101, 2201, 1301])[i % 3]'
    done
    expect 'count("load local") == 2 * 21, count("store local") == 64 + 21, count("load global") == 2 * 21'
    for level in -O2 -O0; do
        profile "$KERNELS/newer.cl" -k pointers_in_memory "${launch[@]}" $level
        expect_ok '.counts.bytes.local_read == 32 * 8, .counts.bytes.global_read == 32 * 8'
        expect_saved 'out[:64] == np.array([40, 600])[i % 2]'
    done
}

@test "C11 atomics and global variables run on any device" {
    local launch=(-cl-std=CL2.0 -g 64 -l 64 --save saved)
    profile "$KERNELS/newer.cl" -k c11_atomics "${launch[@]}" -i --arg sum=zeros --arg slots=zeros
    expect_ok
    expect_saved 'out == 5303 + 10 * (1 - i % 2)'
    python -c 'import numpy; assert numpy.load("saved/out/sum.npy")[0] == 128'
    profile "$KERNELS/newer.cl" -k global_variable "${launch[@]}"
    expect_ok '.time_ms == null, (.no_times | contains("global variables"))'
    expect_saved 'out[0] == 6'
}

@test "where the driver cannot build the original, there are counts and a reason" {
    profile "$CASES/valid/generic_pointer.cl" -g 256 -l 64 -cl-std=CL2.0
    expect_ok 'count("load local") == 256, .time_ms == null, (.no_times | contains("cannot build"))'
    profile "$CASES/valid/generic_pointer.cl" -g 256 -l 64 -cl-std=CL2.0 -t
    expect_failure unsupported "cannot build"
}

@test "half arithmetic and sub-groups are printed as they are, unless the device lacks them" {
    oclude inspect "$KERNELS/optional.cl" -cl-std=CL3.0 --emit printed >printed.cl
    contains "$(oclude inspect printed.cl -cl-std=CL3.0 --emit ir | grep -oE '@[_a-zA-Z0-9.]+|0xH3800' | sort -u)" \
        llvm.fmuladd.f16 0xH3800 _Z20sub_group_reduce_addi _Z19sub_group_broadcastij
    grep -v '^#[ie]' "$KERNELS/optional.cl" >k.cl
    OCLUDE_HIDE_EXTENSIONS=cl_khr_fp16 profile k.cl -k half_arithmetic -t
    expect_failure unsupported cl_khr_fp16
}

@test "a device without 64-bit atomics or doubles counts exactly, past 2^32" {
    cat >k.cl <<'END'
__kernel void k(__global uint *out)
{
    uint x = 0;
    for (uint i = 0; i < 3000000000u; i++)
        x += 3;
#ifndef cl_khr_fp64
    out[get_global_id(0)] = x;
#endif
}
END
    OCLUDE_HIDE_EXTENSIONS=cl_khr_int64_base_atomics,cl_khr_fp64,__opencl_c_fp64 \
        profile k.cl -g 1024 -O0 -i --unchecked --size out=1024 --keep kept
    expect_ok 'count("add") == 2 * 3000000000 * 1024, count("store global") == 1024'
    run -1 grep -q "define OC_INT64_ATOMICS" kept/instrumented.cl
}

@test "what is counted is what is timed, whatever the driver would define" {
    profile_source -g 1 --save saved <<'END'
__kernel void k(__global int *out)
{
#if defined(cl_khr_fp16) != defined(cl_amd_media_ops) || defined(__SPIR__)
#error an extension that the device lacks
#endif
#ifdef __x86_64__
    out[1] = 1;
#endif
    out[0] = __OPENCL_C_VERSION__ + (__OPENCL_VERSION__ >= 120);
}
END
    expect_ok 'arg("out").elements == 1, any(.warnings[]; contains("__x86_64__"))'
    expect_saved 'out == [121]'
}

@test "a total past 2^64 is exact, as a string" {
    profile_source -g 1 -O0 -i --size out=1 <<'END'
__kernel void k(__global ulong *out)
{
    ulong x = 0;
    for (ulong i = 0; i < 1UL << 61; i++)
        x += 3;
    *out = x;
}
END
    expect_ok 'count("add") == pow(2; 62), (.counts.total | type == "string")'
    python -c '
import json, sys
counts = json.loads(sys.argv[1])["counts"]
assert int(counts["total"]) == sum(map(int, counts["instructions"].values())) > 2**64' "$output"
}

@test "a comparison with NaN is unordered, and a negative integer converts with its sign" {
    profile_source -g 1 -i --save saved --arg x=nan --arg n=-3 <<'END'
__kernel void k(__global float *out, float x, int n)
{
    out[0] = x < 1 || x > 1;
    out[1] = !(x < 2 || x > 2);
    out[2] = x != 3;
    out[3] = !(x >= 4);
    out[4] = n;
}
END
    expect_ok
    expect_saved 'out.tolist() == [0, 1, 1, 1, -3]'
}
