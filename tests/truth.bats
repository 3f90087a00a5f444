#!/usr/bin/env bats
# Inputs on which a figure could be wrong without a sign: in the front end, the cache and the passes.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

TRUTH=$CASES/truth

# expect_out FOLDER VALUE...: the buffer `out` that was saved there starts with these.
expect_out() {
    python -c 'import numpy, sys
out = numpy.load(sys.argv[1] + "/out/out.npy").ravel()[:len(sys.argv) - 2].tolist()
assert out == list(map(int, sys.argv[2:])), out' "$@"
}

# both_write 'VALUE...' ARGUMENT...: the counted kernel and the timed one.
both_write() {
    local values mode
    read -ra values <<<"$1"
    for mode in -i -t; do
        profile "${@:2}" $mode --save "saved$mode"
        expect_ok
        expect_out "saved$mode" "${values[@]}"
    done
}

# expect_stored NUMBER ARGUMENT...: the constant that the compiled kernel stores.
expect_stored() {
    contains "$(oclude inspect "${@:2}" --emit ir)" "store i32 $1,"
}

enter_copy_of() {
    cp -r "$CASES/tools/$1" .
    chmod -R u+w "$1"
    cd "$1" || return
}

@test "the counted and the timed kernel agree on a census of macros" {
    run -0 "$ROOT/tests/census" -d cpu
    contains "$output" "agree on 50 answers"
}

@test "each kind of vendor macro gets a warning, and no macro of the standard or the user does" {
    profile "$TRUTH/census.cl" -g 1 -i -D__aarch64__
    # shellcheck disable=SC2016  # the variable is jq's
    expect_ok '[.warnings[] | capture("^the source (tests|depends on) (?<name>\\w+)").name] as $named
        | ["__x86_64__", "__i386__", "__NV_CL_C_VERSION", "__SSE2__", "__FMA__", "__ELF__", "FP_FAST_FMAF",
           "POCL_DEVICE_ADDRESS_BITS", "__clang_major__", "__VERSION__", "__has_extension"] - $named == [],
          all($named[]; test("^(cl_khr|__opencl|__OPENCL|__aarch64|NEVER|ON_|__builtin|__LINE)") | not)'
}

@test "a vendor macro is undefined for both unless it is given, and for the exported kernel too" {
    both_write 2 "$TRUTH/vendor_macro.cl" -g 1
    expect '(.warnings | length) == 1, (.warnings[0] | contains("-D__x86_64__"))'
    both_write 1 "$TRUTH/vendor_macro.cl" -g 1 -DNEVER_DEFINED
    profile export "$TRUTH/vendor_macro.cl" -g 1 -o out
    profile export "$TRUTH/census.cl" -g 1 -o out
    run -0 env -u MAKEFLAGS make -s -C out run
    [ "$(grep -c 'check: passed' <<<"$output")" -eq 2 ]
    contains "$(<out/kernels/k/kernel.cl)" "#undef __x86_64__" "// Takes another path"
}

@test "pragmas get their macros, and a kernel may have the name of a built-in" {
    cat >k.cl <<'END'
#define PRAGMA(words) _Pragma(#words)
#define TWICE(x) (2 * x)
#pragma pack(PACKING)
typedef struct { char c; int i; } Pair;
#pragma pack()
constant int once = 1;
#define once (once + 1)
kernel void step(global int *out)
{
    PRAGMA(unroll TWICE(FACTOR))
    for (int i = 0; i < 4; i++)
        out[i] = i * sizeof(Pair) + once;
}
END
    both_write '2 8 14 20' k.cl -g 1 -DPACKING=2 -DFACTOR=2
}

@test "a math function has the flops of its lanes, whichever operands are scalars" {
    profile "$TRUTH/smoothstep_edges.cl" -g 256 -l 64 -i
    expect_ok '.counts.flops == 1024'
    cat >k.cl <<'END'
kernel void k(global float4 *v, global float *out)
{
    v[1] = step(0.5f, v[0]) + clamp(v[0], 0.25f, 0.5f) + fmin(v[0], 0.5f) + fmax(v[0], 0.5f);
    v[2] = mix(v[0], v[1], 0.5f);
    v[3] = ldexp(v[0], 2);
    v[4] = smoothstep(0.25f, 0.75f, v[0]);
    out[0] = length(v[0]);
}
END
    profile k.cl -g 1 -i
    expect_ok '.counts.flops == 3 * 4 + 4 * 4'
}

@test "a line's runs are the source's, however it is unrolled or inlined" {
    local runs='def runs(n): .lines[] | select(.line == n).runs;'
    profile explain "$TRUTH/unrolled_runs.cl" -g 256 -l 64 -i
    expect_ok "$runs"'.runs_of == "source", some(runs(6)) == 2048, some(runs(7)) == 256'
    cat >k.cl <<'END'
__attribute__((always_inline)) int third(int x) { return x / 3; }
kernel void k(global uint *out)
{
    uint sum = third(out[0]) + third(out[1]);
    for (uint i = 0; i < TRIPS; i++)
        sum += 3;
    out[0] = sum;
}
END
    profile explain k.cl -g 1 -i -DTRIPS=100
    expect_ok "$runs"'some(runs(1)) == 2, some(runs(6)) == 100'
    run -0 oclude explain k.cl -g 1 -i -d cpu -DTRIPS=4000000000u
    contains "$output" " optimised "
}

@test "-cl-opt-disable counts unoptimised code, unless -O says otherwise" {
    profile "$TRUTH/opt_disable.cl" -g 256 -l 64 -i -cl-opt-disable
    expect_ok '.counts.calls.square == 256'
    profile "$TRUTH/opt_disable.cl" -g 256 -l 64 -i -cl-opt-disable -O2
    expect_ok '.counts.calls.square == null'
}

@test "clang's warnings about uninitialised variables show at every level, and from the cache" {
    cat >k.cl <<'END'
kernel void k(global int *out)
{
    int never, sometimes;
    if (out[0])
        sometimes = 1;
    out[1] = never;
    out[2] = sometimes;
}
END
    for level in 0 1 2 3 3; do
        shown=$(oclude inspect k.cl -O$level 2>&1)
        contains "$shown" "k.cl:6:" "[-Wuninitialized]" "[-Wsometimes-uninitialized]"
    done
    profile k.cl -g 1 -i
    profile k.cl -g 1 -i
    expect '.cached, any(.warnings[]; contains("[-Wuninitialized]"))'
}

@test "the cache follows CPATH and its kin, and what is newly found through them" {
    enter_copy_of cache
    for variable in CPATH C_INCLUDE_PATH; do
        export $variable=one
        expect_stored 1 cpath.cl
        export $variable=new:two
        expect_stored 2 cpath.cl
        cp -r one new
        expect_stored 1 cpath.cl
        rm -r new
        unset $variable
        run -1 oclude inspect cpath.cl
    done
    expect_stored 3 wrapped.cl -DVALUE=3
    CCC_OVERRIDE_OPTIONS='#+-DVALUE=4' expect_stored 4 wrapped.cl -DVALUE=3
}

@test "what a wrapper of clang compiles is not cached, and is what is timed" {
    enter_copy_of cache
    use_llvm
    ln -s one/clang target
    expect_stored 1 wrapped.cl -DVALUE=0 --clang ./wrapper
    ln -sf two/clang target
    both_write 2 wrapped.cl -g 1 -DVALUE=0 --clang ./wrapper
    profile wrapped.cl -g 1 -i -DVALUE=2 --clang clang
    profile wrapped.cl -g 1 -i -DVALUE=2 --clang clang
    expect_ok .cached
}

@test "__has_include is answered afresh, and once for both" {
    enter_copy_of cache
    expect_stored 1 by_macro.cl '-DHAVE_X=__has_include("x.h")'
    touch x.h
    expect_stored 2 by_macro.cl '-DHAVE_X=__has_include("x.h")'
    rm x.h
    both_write 2 beside/probe.cl -g 1
}

@test "saved arrays of three-component vectors and of structs can be given back" {
    enter_copy_of float3
    sed 's/float3 Corners\[3\]/struct { float3 v; } Corners[2][2]/; s/\[i\]\[1\]/[i][1][0].v/' rows.cl >structs.cl
    for file in rows.cl structs.cl; do
        profile $file -g 12 -l 4 -i --save first
        profile $file -g 12 -l 4 -i --arg in=first/in/in.npy --save again
        expect_ok 'arg("in").elements == 12'
        cmp first/out/out.npy again/out/out.npy
    done
    python -c 'import numpy; numpy.save("bare.npy", numpy.arange(108, dtype="f4").reshape(12, 3, 3))'
    profile rows.cl -g 12 -l 4 -i --arg in=bare.npy --save bare
    expect_ok 'arg("in").elements == 12'
    expect_out bare 3 4 5
}

@test "each of several files gets the header beside it, however it names that" {
    enter_copy_of headers
    both_write 2 left/k.cl right/k.cl -k right -g 1
    expect '.file == "right/k.cl"'
    sed -i 's/"value.h"/HEADER/' right/k.cl
    contains "$(oclude inspect left/k.cl right/k.cl '-DHEADER="value.h"' --emit ir | grep -o 'store i32 .' | xargs)" \
        "store i32 1 store i32 2"
}

@test "the printed kernel keeps a fence's order and scope, and a required sub-group size" {
    enter_copy_of printed
    profile fence.cl -cl-std=CL2.0 -g 64 -l 64 -i --keep kept
    expect_ok
    contains "$(<kept/instrumented.cl)" \
        "atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device)"
    cat >k.cl <<'END'
kernel void k(global atomic_int *flag)
{
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    atomic_store(flag, 1);
}
END
    contains "$(oclude inspect k.cl -cl-std=CL2.0 --emit printed)" \
        "memory_order_acquire, memory_scope_device" "memory_order_seq_cst, memory_scope_device"
    contains "$(oclude inspect width.cl --emit printed)" "intel_reqd_sub_group_size(8)"
}
