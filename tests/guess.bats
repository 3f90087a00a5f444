#!/usr/bin/env bats
# Files as they are found, without their host.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

# guesses 'OPTION...' [OPTION...]: of the source on the standard input.
guesses() {
    cat >k.cl
    run --separate-stderr oclude inspect k.cl --guess --format json "${@:2}"
    expect_ok || return
    diff <(jq -r '.guessed | sort | join(" ")' <<<"$output") - <<<"$1"
}

@test "each case of a file as found gives its result" {
    table_holds "$CASES/found" 14
}

@test "a name's use tells a type, a size, a float, an operator and a vector's width" {
    guesses '-DELEMENT=int -DGAIN=0.5f -DOP=+ -DTAPS=16 -DWIDE=4' <<'END'
#define JOIN(a, b) a##b
#define VECTOR(n) JOIN(float, n)
kernel void k(global ELEMENT *a, global VECTOR(WIDE) *v) {
    float own[TAPS];
    own[0] = 0.25f * GAIN;
    a[0] = a[1] % 3;
    v[0].w = own[0] OP v[1].x;
}
END
}

@test "flags get past an #error, and turn on the source's own definitions and kernels" {
    guesses '-DPRECISION=32 -DSINGLE' <<'END'
#ifdef SINGLE
#define REAL float
#elif defined(DOUBLE)
#define REAL double
#endif
#if PRECISION == 32
#elif PRECISION == 64
#else
#error which one?
#endif
kernel void k(global REAL *a) { a[0] = 1; }
END
    guesses '-DOP_SUM' <<'END'
#if defined OP_SUM && !defined OP_MAX
kernel void k(global int *a) { a[0] = 1; }
#endif
END
}

@test "comments and the host state values, and headers lie around the file" {
    mkdir -p project/{kernels,host,common/inc}
    echo 'clBuildProgram(p, 0, 0, "-DROWS=7 -D COLUMNS=%d", 0, 0);' >project/host/main.c
    echo '#define COLUMNS 9' >project/host/sizes.h
    echo 'typedef int cell;' >project/common/inc/cell.h
    cat >project/kernels/k.cl <<'END'
#include "inc/cell.h"
// #define DEPTH 5
kernel void k(global cell *a) { a[get_global_id(0)] = ROWS * COLUMNS * DEPTH + GIVEN; }
END
    profile project/kernels/k.cl --guess -DGIVEN=1 -g 1 --save saved
    expect_ok '.guessed == ["-Iproject/common", "-DROWS=7", "-DCOLUMNS=9", "-DDEPTH=5"],
        (.warnings[0] | contains("guessed -Iproject/common -DROWS=7"))'
    python -c 'import numpy; assert numpy.load("saved/out/a.npy").tolist() == [316]'
    mapfile -t repeat < <(jq -r '.repeat[]' <<<"$output")
    profile project/kernels/k.cl -DGIVEN=1 "${repeat[@]}" -i
    expect_ok '.guessed == null'
    profile project/kernels/k.cl
    expect_failure compile-error '--guess looks for it'
}

@test "a neighbour that defines a struct or a function goes in front, but not the host's C++" {
    mkdir -p project/kernels
    cd project/kernels
    echo 'namespace host { typedef struct { int size; } Shape; }' >a.hpp
    echo 'typedef struct { index_t size; } Shape;' >shape.h
    echo 'int twice(Shape shape) { return 2 * shape.size; }' >ops.cl
    echo 'kernel void k(global int *out, Shape shape) { *out = twice(shape); }' >k.cl
    profile k.cl --guess -g 1 --arg shape.size=4 --save saved
    expect_ok '.guessed | sort == ["--prelude=./ops.cl", "--prelude=./shape.h", "-Dindex_t=int"]'
    python -c 'import numpy; assert numpy.load("saved/out/out.npy").tolist() == [8]'
    mapfile -t repeat < <(jq -r '.repeat[]' <<<"$output")
    oclude export k.cl "${repeat[@]}" -d cpu -o exported
    grep -rq 'int twice' exported
}

@test "an offset is guessed only when asked for, and the checks see the guessed program" {
    echo 'kernel void k(global const T *in, global T *out) { out[0] = in[get_global_id(0) - 2] + get_global_id(0); }' >k.cl
    profile k.cl -g 64 -i -DT=int
    expect_failure out-of-bounds '--offset 2'
    profile k.cl -g 64 -i --guess
    expect_ok '.guessed == ["-DT=float", "--offset=2"], .launch.offset == [2], .checks.races == "found"'
}

@test "no -D is offered for a function, and a source that compiles gets no guess" {
    profile_source <<<'kernel void k(global int *a) { a[0] = get_global_idd(0); }'
    expect_failure compile-error get_global_idd
    expect '.error | .missing == null, (.message | contains("-D") | not)'
    profile "$SAMPLES/vecadd.cl" -i --guess -Werror
    expect_ok '.guessed == null, .warnings == null'
}

@test "mixed arguments of built-ins get their common type, and -w hides clang's warnings" {
    profile_source -g 1 --arg n=-3 --save saved -w <<'END'
kernel void k(global float *out, int n) {
    out[0] = mul24(n, (uint)4), out[1] = max(n, -2.5f), out[2] = sqrt(16), out[3] = min(n, 1L);
    n == 1;
}
END
    expect_ok '.warnings | length == 1, (.[0] | contains("common type"))'
    python -c 'import numpy; assert numpy.load("saved/out/out.npy").tolist() == [-12, -2.5, 4, -3]'
}

@test "a division by zero is a fault only if select keeps its lane" {
    cat >k.cl <<'END'
kernel void k(global int4 *out, int4 b, int4 keep) { *out = select((int4)7, (int4)12 / b, keep); }
END
    for level in -O0 -O2; do
        profile k.cl -g 1 -i $level --arg b=0,2,0,4 --arg keep=0,-1,1,-1 --save saved
        expect_ok
        python -c 'import numpy; assert numpy.load("saved/out/out.npy").ravel().tolist() == [7, 6, 7, 3]'
        profile k.cl -g 1 -i $level --arg b=0,2,0,4 --arg keep=0,-1,-1,-1
        expect_failure division-by-zero
    done
}

@test "a file that is a C++ raw string is read without its quotes, also as a prelude" {
    mkdir -p project/kernels && cd project/kernels
    printf '// A "note".\r\nR"(\r\n#ifndef FACTOR\r\n#define FACTOR 3\r\n#endif\r\n)"\r\n' >common.opencl
    cat >k.opencl <<'END'
/* The host includes this. */
R"cl(
kernel void k(global int *out) {
)cl" // too long for one string
R"cl(
    out[1] = sizeof(")") * FACTOR;
})cl"
END
    profile k.opencl -g 1 -i --guess --save saved
    expect_ok '.guessed == ["--prelude=./common.opencl"]'
    python -c 'import numpy; assert numpy.load("saved/out/out.npy").tolist() == [0, 6]'
    profile k.opencl -g 1 -i --prelude common.opencl --size out=1
    expect_failure out-of-bounds k.opencl:6:
    oclude batch k.opencl -g 1 -i -d cpu --guess -o rows.csv
    sed -i s/3/4/ common.opencl
    run -1 oclude batch k.opencl -g 1 -i -d cpu --guess -o rows.csv
    contains "$output" "has changed"
}

@test "a function is taken from the neighbour whose arguments fit, with the flag that it needs" {
    mkdir -p project/kernel
    echo 'float join(float a, float b, float c) { return a; }' >project/kernel/a.cl
    printf '#ifdef ADD\nfloat join(float a, float b) { return a + b; }\n#endif\n' >project/kernel/b.cl
    cat >project/kernel/k.cl <<'END'
#ifdef WANTED
kernel void k(global float *out) {
    local float tile[CELLS];
    int cell = get_local_id(1) * get_local_size(0) + get_local_id(0);
    tile[cell] = cell;
    out[get_global_id(0) + 64 * get_global_id(1)] = join(tile[cell], fmax(1.0f, 2.0f));
}
#endif
END
    profile project/kernel/k.cl -g 64x64 -i --guess
    expect_ok '.guessed | sort == ["--prelude=project/kernel/b.cl", "-DADD", "-DCELLS=1024", "-DWANTED"]'
}

@test "macros around images become reads and writes of images" {
    python -c 'import numpy; numpy.save("in.npy", numpy.arange(32, dtype="f4").reshape(2, 4, 4))'
    profile "$CASES/found/hidden_images.cl" --guess -g 4x2 -i --arg in=in.npy --size out=4x2 --save saved
    expect_ok '.guessed | contains(["-DINPUT_TYPE=read_only image2d_t", "-DOUTPUT_TYPE=write_only image2d_t",
        "-DEDGE_MODE=CLK_ADDRESS_CLAMP_TO_EDGE"])'
    python -c 'import numpy; assert numpy.load("saved/out/out.npy")[..., 0].ravel().tolist() == list(range(4, 36, 4))'
    guesses '--declare=constant sampler_t NEAR=CLK_NORMALIZED_COORDS_FALSE|CLK_ADDRESS_CLAMP|CLK_FILTER_NEAREST; -DGET=read_imagef -DPOS_TYPE=int4' <<'END'
kernel void k(read_only image3d_t in, global float4 *out) { POS_TYPE at = 0; *out = GET(in, NEAR, at); }
END
}

@test "a table and a struct are declared, loads and stores stay, and repeat has it all" {
    local arguments=(-g 4 -i --arg in=iota --arg layout.gain=2 --arg layout.first_index=4092)
    profile "$CASES/found/missing_data.cl" --guess "${arguments[@]}" --save saved
    expect_ok 'count("load constant") == 4, count("load global") == 4, count("store global") == 4,
        (.guessed | contains(["--declare=typedef struct Layout{int first_index;float gain;}Layout;"]))'
    python -c 'import numpy; assert numpy.load("saved/out/out.npy").tolist() == [1, 3, 5, 8]'
    mapfile -t repeat < <(jq -r '.repeat[]' <<<"$output")
    profile "$CASES/found/missing_data.cl" "${repeat[@]}" -i
    expect_ok '.guessed == null, count("load constant") == 4'
    profile "$CASES/found/missing_data.cl" -i
    expect_failure compile-error
    expect '.error.missing | contains(["BUFFER", "Layout"])'
}

@test "a neighbour's table and defaults come before made-up ones, but not its kernels" {
    mkdir -p project/kernels && cd project/kernels
    echo 'constant int primes[] = {2, 3, 5};' >tables.cl
    printf '#ifndef STEP\n#define STEP 7\n#endif\nkernel void other(global int *a) { *a = STEP; }\n' >other.cl
    guesses '--prelude=./tables.cl -DSTEP=7' <<<'kernel void k(global int *a) { *a = primes[a[1]] * STEP; }'
}

@test "a macro is found inside a pasted name, and a conversion keeps its width" {
    guesses '-DELEMENT=float -DSUFFIX=f -DconvertToReal4=convert_float4 -DconvertToSum(x0)=(x0)' <<'END'
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
kernel void k(read_only image2d_t in, global JOIN(ELEMENT, 4) *out, global int4 *counts) {
    out[0] = JOIN(read_image, SUFFIX)(in, (int2)0) + convertToReal4(counts[0]);
    counts[1].x = convertToSum(counts[2].x);
}
END
}

@test "values come from #if lines and cases, and a chain without #else takes its first branch" {
    guesses '-DDOUBLE_IT -DFAST=0 -DMODE=FAST -DORDER=2 -DSLOW=1 -DT=float' <<'END'
#if ORDER == 2
float twice(float x) { return 2 * x; }
#endif
kernel void k(global T *a) {
    T X = a[ORDER];
    switch (MODE) { case FAST: X++; case SLOW: X++; }
#ifdef DOUBLE_IT
    a[0] = twice(X);
#elif defined KEEP_IT
    a[0] = X;
#endif
#ifdef DEBUG
    a[1] = X;
#endif
}
END
}

@test "an unknown call is one of the source's unused functions, or else changes its first argument" {
    guesses '-DBLEND=mixed -DGATHER(x0,x1)=((x0)+=(x1)) -DWEIGHTS=[0 ... 254]=1,2' <<'END'
constant float weights[] = { WEIGHTS };
float mixed(float a, float b, float t) { return a + t * (b - a); }
kernel void k(global float *a, int i) {
    GATHER(a[0], BLEND(a[1], a[2], weights[i]));
}
END
}

@test "a CUDA kernel gets its macros, and the host's code none" {
    cat >k.cu <<'END'
__global__ void k(T *out) {
    __shared__ T tile[TILE];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = tile[TILE - 1 - threadIdx.x] + size;
}
int main() { return HOST_ONLY; }
END
    profile k.cu --guess -g 4 -l 4 -i --save saved
    expect_ok '.guessed | sort == ["--declare=constexpr auto size=4;", "--declare=typedef float T;", "-DTILE=4"]'
    python -c 'import numpy; assert numpy.load("saved/out/out.npy").tolist() == [7, 6, 5, 4]'
}

@test "the flag of a file's kernel stays when its neighbour brings other kernels" {
    mkdir -p project/kernels && cd project/kernels
    echo 'int twice(int x) { return 2 * x; } kernel void other(global int *a) { *a = twice(1); }' >other.cl
    guesses '--prelude=./other.cl -DWANTED' <<'END'
#ifdef WANTED
kernel void k(global int *a) { *a = twice(2); }
#endif
END
}

@test "an image may follow a macro for parameters, and a name alone on a line is left empty" {
    guesses '-DPREPARE= -DPUT=write_imagef -Dmake_real2=(real2) -Dreal2=float2' <<'END'
#define SIZES int width,
kernel void k(SIZES write_only image2d_t out) {
    PREPARE
    real2 half_way = make_real2(0.5f, width);
    PUT(out, (int2)0, half_way.xyxy);
}
END
}

@test "a header that is nowhere is skipped, and its names are guessed" {
    guesses '--omit-header=lost/defs.h -DLIMIT=64' <<'END'
#include "lost/defs.h"
kernel void k(global int *a) { a[get_global_id(0)] %= LIMIT; }
END
    profile k.cl -g 4 -i --omit-header lost/defs.h -DLIMIT=3
    expect_ok '.guessed == null, (.options | index("--omit-header=lost/defs.h"))'
    profile k.cl -g 4 -i -DLIMIT=3
    expect_failure compile-error "'lost/defs.h' file not found"
}

@test "a template's fields are macros, but not in a string" {
    guesses '-DDTYPE=float' <<'END'
kernel void k(global ${DTYPE} *a) { a[0] *= 0.5f; printf("${DTYPE} \"${X}\n"); }
END
    run oclude k.cl -g 1 -i -d cpu -DDTYPE=int
    contains "$output" 'global int*' "\${DTYPE} \"\${X}"
}

@test "numbers get past the #error that limits them, and an unrolled loop stays short" {
    guesses '-DBLOCKSIZE=64 -DLANES_USED=2 -DROUNDS=4 -DWAVE=32' <<'END'
#if !defined WAVE || !defined LANES_USED
#error undefined
#endif
#if LANES_USED > WAVE || (LANES_USED != 2 && LANES_USED != 8)
#error no power of two
#endif
kernel void k(global int *a) {
    local int tile[BLOCKSIZE];
#pragma unroll
    for (int i = 0; i < ROUNDS; i++)
        a[i * LANES_USED] = tile[i] = i;
}
END
}

@test "a divisor in an #if is guessed, and a name that one compares is no variable" {
    guesses '-DROUNDS=1 -DROW=64 -DTOTAL=64' <<'END'
#define ROWS (TOTAL / ROW)
kernel void k(global int *a) {
#if ROWS > 0
    a[0] = 1;
#endif
#if ROUNDS == 1
    a[1] = 2;
#endif
    a[2] = ROUNDS;
}
END
}
