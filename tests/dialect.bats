#!/usr/bin/env bats
# What drivers take beyond the standard, and files that were compiled on their own and linked.
load helpers

FOUND=$CASES/found
LAUNCH=(-g 256 -l 64)

# expect_out VALUE...: the saved buffer `out` starts with these.
expect_out() {
    python -c 'import numpy, sys
out = numpy.load("saved/out/out.npy").ravel()[:len(sys.argv) - 1].tolist()
assert out == list(map(int, sys.argv[1:])), out' "$@"
}

expect_warning() {
    contains "$(jq -r '.warnings[]' <<<"$output")" "$@"
}

# recorded OPTIONS_OF_A_FILE... -- ARGUMENT...
recorded() {
    # It looks for the helpers beside itself.
    [ -e bin ] || { mkdir bin && cp "$BUILD"/{tests/unit/as_recorded,oclude-compile,oclude-run} bin; }
    run --separate-stderr bin/as_recorded "$@" -d cpu --format json
}

# The counted kernel and the timed one.
# both_write 'VALUE...' COMMAND...
both_write() {
    local values mode
    read -ra values <<<"$1"
    for mode in -t -i; do
        "${@:2}" $mode --save saved
        expect_ok
        expect_out "${values[@]}"
    done
}

@test "built-ins of a newer language need no -cl-std" {
    profile "$FOUND/newer_builtin.cl" "${LAUNCH[@]}" --arg count=zeros --save saved
    expect_ok '.time_ms != null, .checks != null'
    expect_warning "newer_builtin.cl:2:" atomic_int -cl-std=CL3.0
    python -c 'import numpy; assert numpy.load("saved/out/count.npy")[0] == 256'
    oclude export "$FOUND/newer_builtin.cl" "${LAUNCH[@]}" -d cpu -o exported
    grep -rq 'build_options = "-cl-std=CL3.0"' exported
    profile_source -cl-std=CL1.1 -g 1 -i --save saved <<'END'
static int version(void) { return __OPENCL_C_VERSION__; }
kernel void k(global int *out) { *out = version(); }
END
    expect_ok
    expect_out 120
}

@test "constants and samplers at program scope need no qualifier" {
    both_write "2 6 6 2" profile "$FOUND/program_const.cl" "${LAUNCH[@]}"
    expect '.counts.bytes.constant_read == 256 * 4'
    expect_warning "program_const.cl:2:" __constant
    profile "$FOUND/plain_sampler.cl" "${LAUNCH[@]}"
    expect_ok '.time_ms != null'
    expect_warning "plain_sampler.cl:2:" const
    cat >k.cl <<'END'
#define TABLE(name, first) const int name[2] = {first, first + 1}, name##_size = 2;
TABLE(low, 10)
constant char *text = "ab";
int pick(int i) { constant int high[2] = {100, 200}; return high[i]; }
kernel void k(global int *out)
{
    register int i = get_global_id(0);
    out[i] = low[i % low_size] + text[i] - 'a' + pick(i) + twice(1);
}
END
    profile k.cl -g 2 -i --save saved '-Dtwice(x)=2 * x'
    expect_ok
    expect_out 112 214
}

@test "a variable that can change is not made a constant, and has no times" {
    profile_source -g 1 --save saved <<'END'
int calls = 4;
void add(int *to) { *to += ++calls; }
kernel void k(global int *out) { *out = 1; add(out); }
END
    expect_ok '.time_ms == null, (.no_times | contains("global variables"))'
    expect_out 6
}

@test "constants in global memory are timed" {
    profile "$FOUND/program_const.cl" "${LAUNCH[@]}" -cl-std=CL2.0
    expect_ok '.time_ms != null, .counts.bytes.global_read == 256 * 4'
}

@test "an extern inline function has a body at every level" {
    both_write "0 3 6 9" profile "$FOUND/extern_inline.cl" "${LAUNCH[@]}" -O0 --arg in=iota
    profile check "$FOUND/extern_inline.cl" "${LAUNCH[@]}"
    expect_ok
}

@test "C++ for OpenCL is counted" {
    profile "$FOUND/cxx_template.cl" "${LAUNCH[@]}" -cl-std=CLC++2021 --arg in=iota -i --save saved
    expect_ok
    expect_out 0 2 4 6
}

@test "a kernel that the device cannot build does not stop the others" {
    export OCLUDE_HIDE_EXTENSIONS=cl_khr_fp16
    profile "$FOUND/half_next_door.cl" -k k "${LAUNCH[@]}"
    expect_ok '.time_ms != null, .counts.flops == 256'
    expect_warning "half_next_door.cl:3:" k16
    profile "$FOUND/half_next_door.cl" -k k16 "${LAUNCH[@]}"
    expect_ok '.counts.flops == 256, (.no_times | contains("cl_khr_fp16"))'
    sed 's/half/double/g; s/fp16/fp64/' "$FOUND/half_next_door.cl" >wide.cl
    export OCLUDE_HIDE_EXTENSIONS=cl_khr_fp64,__opencl_c_fp64
    profile wide.cl -k k16 "${LAUNCH[@]}"
    expect_failure unsupported cl_khr_fp64
    profile check wide.cl "${LAUNCH[@]}"
    expect '[.results[].status] == ["unsupported", "ok"]'
    run --separate-stderr oclude batch wide.cl -n 256 -d cpu --format json
    [ "$(jq -sc 'map([.kernel, .status]) | sort' <<<"$output")" = '[["k","ok"],["k16","unsupported"]]' ]
    cat >k.cl <<'END'
float root(float x) { float y; asm volatile("sqrt.approx.f32 %0, %1;" : "=f"(y) : "f"(x)); return y; }
kernel void ptx(global float *out)
{
#pragma unroll
    for (int i = 0; i < 2; i++)
        out[i] = root(2);
}
kernel void bits(global uint *out) { *out = amd_bfe(*out, 1u, 2u); }
kernel void k(global int *out) { int bits = 7; *out = bits; }
END
    both_write 7 profile k.cl -k k -g 1
    expect_warning "root, ptx, bits"
    profile k.cl -k bits
    expect_failure unsupported "k.cl:8:" amd_bfe
    profile k.cl -k ptx
    expect_failure unsupported "k.cl:1:" assembly
}

@test "a mistake stays an error, unless a driver has built it and the kernel does not need it" {
    cat >k.cl <<'END'
const int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6;
__attribute__((overloadable)) int half_of(int x) { return x / 2; }
__attribute__((overloadable)) int half_of(float x) { return x * unheard_of; }
kernel void other(global int *out) { *out = half_of(8.0f); }
kernel void k(global int *out) { *out = f; }
END
    profile k.cl -k k
    expect_failure compile-error "k.cl:3: use of undeclared identifier 'unheard_of'"
    recorded '' -- k.cl -k k -g 1 -i --save saved
    expect_ok
    expect_out 6
    recorded '' -- k.cl -k other
    expect_failure compile-error unheard_of
    profile k.cl -k k
    expect_failure compile-error unheard_of
}

@test "a mended source is cached, follows its headers, and keeps its lines" {
    echo 'const int last = 3;' >last.h
    cat >k.cl <<'END'
#include "last.h"
kernel void k(global int *out)
{
    out[last] = 1;
}
END
    profile k.cl -g 1 -i --size out=4
    expect_ok '.cached == false'
    profile k.cl -g 1 -i --size out=4
    expect_ok '.cached'
    expect_warning "last.h:1:"
    echo 'const int last = 4;' >last.h
    profile k.cl -g 1 -i --size out=4
    expect_failure out-of-bounds "k.cl:4"
    contains "$(oclude inspect k.cl --emit preprocessed)" "__constant const int last"
}

write_linked_files() {
    mkdir one two
    echo '#define BASE 1000' >one/base.h
    echo '#define BASE 2000' >two/base.h
    cat >shared.h <<'END'
typedef struct { int scale, x; } Pair;
typedef struct Row { int cells[N]; } Row;
enum { WIDTH = N };
constant sampler_t edge = N > 2 ? CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST : CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
inline int sum(Pair p) { return p.scale + p.x; }
static int width(void) { return sizeof(Row) / sizeof(int) * WIDTH; }
int unused(Row *row);
int far(Pair p, global int *out);
END
    cat >a.cl <<'END'
#include "shared.h"
#include <base.h>
#define OWN 1
typedef char number;
static constant int x = 10;
static int scale(int v) { return v * x; }
static int abs_diff(int a, int b) { return 77; }
kernel void k(global int *out)
{
    out[0] = BASE + width();
    out[1] = scale(OWN) + sizeof(number) + abs_diff(1, 2);
    out[2] = far((Pair){.scale = 3, .x = 4}, out) + sum((Pair){1, 1});
}
END
    cat >b.cl <<'END'
#include "shared.h"
#include <base.h>
#ifndef OWN
#define OWN 2
#endif
typedef long number;
static constant int x = 100;
static int scale(int v) { return v * x; }
int far(Pair p, global int *out)
{
    out[3] = BASE + width();
    out[4] = scale(OWN) + sizeof(number) + abs_diff(1, 2);
    out[5] = (int2)(p.x, p.scale).x;
    return sum(p);
}
kernel void second(global int *out, int x) { *out = scale(x); }
END
}

@test "each linked file keeps its own macros, types, statics and headers" {
    write_linked_files
    local link=(recorded '-DN=2 -Ione' '-DN=3 -Itwo' -- a.cl b.cl -g 1)
    both_write "1004 88 9 2009 209 4" "${link[@]}" -k k
    "${link[@]}" -k second -i --arg x=3 --save saved
    expect_ok '.file == "b.cl"'
    expect_out 300
    "${link[@]}" -k k -i --size out=5
    expect_failure out-of-bounds "b.cl:13"
}

@test "the cache tells linked files' options and headers apart" {
    write_linked_files
    local rest=(-- a.cl b.cl -k k -g 1 -i --save saved)
    recorded '-DN=2 -Ione' '-DN=3 -Itwo' "${rest[@]}"
    recorded '-DN=2 -Ione' '-DN=3 -Itwo' "${rest[@]}"
    expect_ok '.cached'
    recorded '-DN=3 -Ione' '-DN=2 -Itwo' "${rest[@]}"
    expect_out 1009 88 9 2004
    echo '#define BASE 3000' >two/base.h
    recorded '-DN=2 -Ione' '-DN=3 -Itwo' "${rest[@]}"
    expect_out 1004 88 9 3009
    recorded '-DN=2 -Ione' '-DN=3 -Itwo' "${rest[@]}" -DN=4 -Ione
    expect_out 1016 88 9 1016
}

@test "linked files share no static variable and no pragma, and can be mended" {
    echo 'static int n; static int next(void) { return ++n; }' >next.h
    cat >a.cl <<'END'
#include "next.h"
#pragma OPENCL FP_CONTRACT OFF
int first(void) { next(); return next(); }
END
    cat >b.cl <<'END'
#include "next.h"
int first(void);
kernel void k(global int *out, float v) { out[0] = first(); out[1] = next(); out[2] = v * v + v; }
END
    recorded '' '' -- a.cl b.cl -g 1 -i --arg v=2 --save saved
    expect_ok '.counts.calls["llvm.fmuladd"] == 1'
    expect_out 2 1 6
    echo 'int broken(void) { return nothing; } int first(void) { return broken(); }' >a.cl
    recorded '' '' -- a.cl b.cl
    expect_failure compile-error "a.cl:1:" nothing
}
