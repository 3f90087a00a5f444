#!/usr/bin/env bats
# The library of CUDA's device code: cuda/, passes/backend/library.cl and passes/cuda/library.c.
load helpers

CUDA=$KERNELS/cuda

# agrees FILE KERNEL ROWS [OPTION...]
agrees() {
    run oracle cuda_library "$CUDA/$1.cu" "$2" "${@:4}"
    [ "$output" = "$3 of $3 rows agree" ]
}

# saved NAME VALUES: what --save wrote for a buffer after the launch.
saved() {
    python -c 'import numpy, sys
got = numpy.load(sys.argv[1]).ravel().tolist()
assert got == eval(sys.argv[2]), got' "saved/out/$1.npy" "$2"
}

# zeroed NAME=COUNT...: the options for such buffers, in $buffers.
zeroed() {
    buffers=()
    for each in "$@"; do
        buffers+=(--size "$each" --arg "${each%=*}=zeros")
    done
}

@test "the math functions agree with NumPy and SciPy" {
    agrees math floats 106
    agrees math doubles 91
}

@test "intrinsics with a way of rounding are exact" {
    agrees rounding floats 46
    agrees rounding doubles 48
}

@test "the intrinsics for integers are exact" {
    agrees integers words 73
    agrees integers lanes 120
}

@test "half and bfloat16 round as fractions do" {
    agrees narrow halves 188 --arg given=1.5
    agrees narrow bfloats 188 --arg given=1.5
}

@test "atomics on integers" {
    zeroed s=8 u=5 l=1 m=5 h=3 tickets=256
    profile "$CUDA/atomics.cu" -k integers -g 256 -l 64 -i --save saved "${buffers[@]}"
    expect_ok
    saved tickets '[1] * 256'
    saved s '[256, -32640, -248, 248, 5, 1, 9, 1]'
    saved u '[256 % 100, -256 % 100, 2**20 - 1, numpy.bitwise_xor.reduce(numpy.arange(256)**2), 255 << 24]'
    saved l '[-255 << 32]'
    saved m '[32640 << 32, 255 << 56, 2**40 - 1, 2**40, 2**50]'
    saved h '[86 * 700, 85 * 700, 85 * 700]'
}

@test "atomics on floating-point numbers, in global and shared memory, are one call each" {
    zeroed f=7 d=1 f2=1 f4=1 h=3 h2=1 b=3 b2=1 tickets=256
    profile "$CUDA/atomics.cu" -k floats -g 256 -l 64 --save saved "${buffers[@]}"
    expect_ok '.time_ms != null, .counts.calls.atomic_add == 4 * 256 + 4, .counts.calls.atomic_add_half == 3 * 256'
    saved tickets '[1] * 256'
    saved f '[256, 2.5] + [sum(range(at, at + 64, 2)) for at in range(0, 256, 64)] + [128**2 + 256]'
    saved d '[256 + 32640 * 2**-40]'
    saved f2 '[256, -512]'
    saved f4 '[256, 512, 768, 32640]'
    saved h '[43, 42.5, 42.5]'
    saved h2 '[256, -512]'
    saved b '[0x422c, 0x422a, 0x422a]'
    saved b2 '[0x4380, 0xc400]'
}

@test "a program's own atomicAdd for double is the one that runs" {
    profile "$CUDA/atomics.cu" -k add_double -D__CUDA_ARCH__=520 -g 1 -i --save saved
    expect_ok
    saved d '[-1]'
}

@test "C++'s overloads work with and without the standard headers, beside host code" {
    for headers in -DWITHOUT -DWITH_HEADERS; do
        profile "$CUDA/overloads.cu" -k overloads $headers -g 1 -i --arg x=4 --arg n=3 --size out=22 --save saved
        expect_ok
        [ -z "$stderr" ]
        saved out '[2, 3, 64, 8, 4, 4.5, 3, 5, 4.5, 1, 5, 1, 3, 4, 9, 102, 10, 2**31 - 4, 7, 3, 2**-23, 3]'
    done
}

@test "a function counts as one call, also if OpenCL lacks it" {
    profile "$CUDA/overloads.cu" -k counted -g 32 -i
    expect_ok '.counts.calls == ({sqrt, native_exp, erfinv, add_rz, fma_ru, to_int_rd, atomic_add, get_local_id} | map_values(32))'
    expect '.counts.flops == 32 * (4 + 2 + 5)'
}

@test "a failed assert stops the kernel at its line" {
    profile "$CUDA/overloads.cu" -k asserts -g 1 -i --arg in=zeros
    expect ".status == \"assertion-failed\", .error.line == $(grep -n 'assert(in' "$CUDA/overloads.cu" | cut -d: -f1)"
    profile "$CUDA/overloads.cu" -k asserts -g 1 -i --arg in=ones
    expect_ok
}

@test "printf takes C's formats" {
    profile "$CUDA/printf.cu" -k formats -g 1 -i --arg big=1099511627777 --arg x=0.123456789012 --arg n=3 --save saved
    expect_ok
    diff - <(echo "$stderr") <<'END'
-1099511627777 18446742974197923839 8 0x10000000001 1099511627777
0.123456789012 0.123457 1.235e-01 0.123457   0.1|
d many formats| -3 003    3 0.12 100%
0x10000000001
n is 3
3 0
END
    saved out '[2]'
    run oclude inspect "$CUDA/printf.cu" -k formats -O0
    contains "$output" "instructions"
    profile "$CUDA/printf.cu" -k from_memory
    expect_failure unsupported "printf.cu:20: 'printf' with a string that is no literal"
}

@test "what oclude cannot run is refused by name and line, and the file's other kernels run" {
    local marks
    mapfile -t marks < <(grep -n '[;}] // ' "$CUDA/refused.cu" | sed "s|:.* // \(.*\)|: '\1' is not supported|")
    [ "${#marks[@]}" -eq 15 ]
    run --separate-stderr oclude inspect "$CUDA/refused.cu"
    contains "$output" "${marks[@]/#/unsupported   $CUDA/refused.cu:}"
    profile "$CUDA/refused.cu" -k plain -g 1 -i --save saved
    expect_ok
    saved out '[48]'
}

@test "kernels leave what nvcc's builds of them leave on a GPU" {
    run oracle nvcc_cases
    [ "$output" = "34 of 34 kernels agree" ]
}
