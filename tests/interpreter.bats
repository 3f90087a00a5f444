#!/usr/bin/env bats
# Large kernels: the interpreter that stands in for a full build.
# shellcheck disable=SC2030,SC2031  # each test has its own environment
load helpers

figures() {
    jq -c '[.status, .args, .checks.races, .checks.uninitialised, (.counts | del(.device_ms))]' <<<"$output"
}

# many_loads COUNT: a statement for each, in a loop of `trips` rounds.
many_loads() {
    echo 'kernel void k(global const volatile int *in, global int *out, int trips) {
        int sum = 0; for (int t = 0; t < trips; t++) {'
    for i in $(seq "$1"); do echo "sum += in[$i];"; done
    echo '} out[get_global_id(0)] = sum; }'
}

@test "an interpreter gives the counts, sizes, verdicts and outputs of the full kernel" {
    local name full
    for name in stencil reduce histogram spmv mandelbrot matmul_tiled; do
        OCLUDE_INTERPRET_FROM=0 profile "$SAMPLES/$name.cl" -n 256 -i --save full --keep full
        expect_ok
        full=$(figures)
        OCLUDE_INTERPRET_FROM=1 profile "$SAMPLES/$name.cl" -n 256 -i --save short --keep short --ignore-cache
        [ "$(figures)" = "$full" ]
        diff -r full/out short/out
        grep -q oc_fetch short/interpreter.cl
        [ ! -e full/interpreter.cl ]
        rm -r full short
    done
}

@test "interpreted random kernels agree with Oclgrind, on counts and on races" {
    export OCLUDE_INTERPRET_FROM=1
    oracle random_kernels 20 21 22
    oracle random_races 1 2
}

@test "an interpreter lets lanes meet, and finds a barrier that only some reach" {
    export OCLUDE_INTERPRET_FROM=1
    oracle meetings opencl 3 1
    profile_source -g 64 -l 16 -i <<'END'
kernel void k(global int *out)
{
    if (get_local_id(0) < 5)
        barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = 1;
}
END
    expect_failure barrier-divergence k.cl:4
}

@test "an interpreter leaves the text of a printf alone" {
    cat >k.cl <<'END'
kernel void k(global int *out) { printf("v0 7U \"v1\" %d\n", out[0] = 5); }
END
    OCLUDE_INTERPRET_FROM=1 run oclude k.cl -g 1 -i -d cpu
    contains "$output" 'v0 7U "v1" 5'
}

@test "a kernel of very many guards gets an interpreter of a few forms, which finds its fault" {
    many_loads 600 >k.cl
    profile k.cl -g 64 -i --arg trips=1 --keep kept
    expect_ok 'count("load global") == 600 * 64, arg("in").elements == 601'
    [ "$(grep -c '^oc_form' kept/interpreter.cl)" -lt 40 ]
    profile k.cl -g 64 -i --arg trips=1 --size in=600
    expect_failure out-of-bounds k.cl:602 'in[600]'
}

@test "the full kernel takes over from an interpreter that runs long, with the same counts" {
    many_loads 10 >k.cl
    export OCLUDE_INTERPRET_FROM=1 OCLUDE_LEAN_FROM=inf G_MESSAGES_DEBUG=all
    run oclude k.cl -g 1 -i -d cpu --arg trips=1
    contains "$output" instructions
    [[ $output != *"no longer interpreted"* ]]
    run oclude k.cl -g 1024 -i -d cpu --arg trips=16000
    contains "$output" "no longer interpreted" 163,840,000
}
