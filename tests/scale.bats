#!/usr/bin/env bats
# Large launches: the specialised kernel, long counts, and buffers that go in pieces.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

figures() {
    jq -c '[.args, (.counts | del(.device_ms, .lean))]' <<<"$output"
}

@test "the specialised kernel gives the general one's counts, sizes and outputs" {
    local name general
    for name in vecadd stencil transpose reduce histogram spmv mandelbrot matmul_tiled; do
        OCLUDE_LEAN_FROM=inf profile "$SAMPLES/$name.cl" -n 16384 -i --save general
        expect_ok '.counts.lean == null'
        general=$(figures)
        OCLUDE_LEAN_FROM=0 profile "$SAMPLES/$name.cl" -n 16384 -i --save lean
        expect_ok '.counts.lean'
        [ "$(figures)" = "$general" ]
        diff -r general lean
    done
}

@test "random launches count the same, lean or not" {
    oracle lean_kernels 2 3 4 5
}

@test "a large launch drops the checks and counters that it can, and no others" {
    profile "$SAMPLES/vecadd.cl" -g 1048576 -i --keep add
    expect_ok '.counts.lean, count("fadd") == 1048576'
    run -1 grep -E '^ +(v[0-9]+ = oc_check|oc_count\()' add/lean.cl
    profile "$SAMPLES/vecadd.cl" -g 1048576 --arg n=1048570 -i --keep ragged
    expect_ok '.counts.lean, count("fadd") == 1048570, .counts.work_items.wrote == 1048570'
    [ "$(grep -cE '^ +oc_count\(' ragged/lean.cl)" -eq 1 ]
    run -1 grep -E '^ +v[0-9]+ = oc_check' ragged/lean.cl
}

@test "faults that no probe meets are still found and named" {
    cat >k.cl <<'END'
__kernel void looping(__global int *out, __global const int *in)
{
    for (int i = 0; i < 3; i++)
        out[get_global_id(0)] += in[(get_group_id(0) == 503) * -9 + i];
}
__kernel void dividing(__global int *out)
{
    __local int own[64];
    own[get_local_id(0)] = 5;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = own[3] / ((int)get_group_id(0) - 503);
}
__kernel void endless(__global volatile int *out)
{
    while (get_global_id(0) == 503 * 64)
        out[0] = 1;
    out[1] = 1;
}
END
    profile k.cl -k looping -g 262144 -l 64 -i -O0
    expect_failure out-of-bounds "k.cl:4" "in[-9]"
    profile k.cl -k dividing -g 262144 -l 64 -i
    expect_failure division-by-zero "k.cl:11"
    profile k.cl -k endless -g 262144 -l 64 -i -x 9
    expect_failure timeout "k.cl:15" "this loop"
}

@test "a buffer grows for work-groups that no probe meets" {
    profile_source -g 262144 -l 64 -s 2 <<'END'
__kernel void k(__global int *out)
{
    out[get_global_id(0) * (get_group_id(0) == 4001 ? 3 : 1)] = 1;
}
END
    expect_ok 'arg("out").elements == (4002 * 64 - 1) * 3 + 1, count("store global") == 262144'
}

@test "counts past 2^32 per work-item and 2^40 in total are exact" {
    cat >k.cl <<'END'
__kernel void k(__global ulong *out, ulong n)
{
    ulong sum = 0;
    for (ulong i = get_global_id(0); i < n; i++)
        sum += 3;
    out[get_global_id(0)] = sum;
}
END
    # The driver sums the loop up, so that this takes no time.
    local items=16384 n=5000000000 lean
    for lean in 0 inf; do
        OCLUDE_LEAN_FROM=$lean profile k.cl -O0 -i -g $items --unchecked --size out=$items --arg n=$n
        expect_ok "count(\"add\") == $((2 * (items * n - items * (items - 1) / 2)))"
    done
}

@test "a buffer that goes in pieces has the contents of a small one, and is checked to its end" {
    cat >k.cl <<'END'
__kernel void k(__global float3 *a, __global const int *last)
{
    a[*last].y = NAN;
    a[0].x += 1;
}
END
    local fixed=(-g 1 --arg a=random:0:1 -s 1)
    profile k.cl "${fixed[@]}" --size a=1000 --arg last=999 --save small
    expect_ok
    profile k.cl "${fixed[@]}" --size a=4300000 --arg last=4299999 --save large
    expect_ok '(.warnings[0] | contains("NaN")), .time_ms.transfer.median < .time_ms.host.median'
    python - <<'END'
import numpy as np
small, before, after = (np.load(f"{name}/a.npy")[:, :3] for name in ("small/in", "large/in", "large/out"))
assert np.array_equal(small, before[:1000])
assert np.argwhere(before != after).tolist() == [[0, 0], [4299999, 1]]
assert after[0, 0] == before[0, 0] + np.float32(1)
END
}

@test "a second run remembers the search, and still launches" {
    cat >k.cl <<'END'
__kernel void k(__global int *out, int step)
{
    out[get_global_id(0) / (step - 1) % 64] = 1;
    if (get_global_id(0) == 0)
        printf("launched\n");
}
END
    launches() {
        G_MESSAGES_DEBUG=all oclude "$SAMPLES/reduce.cl" -d cpu -i "$@" | grep -c 'DEBUG.*launch of'
    }
    [ "$(launches)" -gt 5 ]
    [[ $(launches) == [123] ]]
    [ "$(launches --seed 2)" -gt 5 ]
    profile k.cl -i
    expect_ok
    local first
    first=$(figures)
    profile k.cl -i
    expect_ok .cached
    [ "$(figures)" = "$first" ]
    [ "$stderr" = launched ]
}

@test "achieved rates follow from the counts and the median" {
    profile "$SAMPLES/vecadd.cl" -g 4096
    # shellcheck disable=SC2016  # jq's variable
    expect_ok '(.time_ms.device.median * 1e6) as $ns |
               (.achieved.gb_s * $ns / 49152, .achieved.gflop_s * $ns / 4096) - 1 | fabs < 1e-9'
    expect '.timing_stopped | . == "settled" or . == "budget"'
}

@test "the ranges of a difference, a remainder and a mirrored comparison drop no branch that is taken" {
    OCLUDE_LEAN_FROM=0 profile_source -g 16384 -l 64 -O0 -i <<'END'
__kernel void k(__global int *out)
{
    int lane = get_local_id(0), group = get_group_id(0);
    __global int *own = out + get_global_id(0);
    *own = 0;
    if (group - lane < 0)
        *own = 1;
    if (group % (lane + 1) == 63)
        *own = 2;
    if (100 < group)
        if (group > 200)
            *own = 3;
}
END
    expect_ok '.counts.lean, count("store global") == 16384 + 63 * 64 / 2 + 4 + 55 * 64'
}

@test "an access just behind the last element keeps its check, where no probe meets it" {
    OCLUDE_LEAN_FROM=0 profile_source -g 262144 -l 64 -i --size out=262144 <<'END'
__kernel void k(__global int *out)
{
    out[get_group_id(0) == 503 ? 262144 : get_global_id(0)] = 1;
}
END
    expect_failure out-of-bounds "k.cl:3" "out[262144]"
}

@test "inspect says the same of each kernel among many as it does of that kernel alone" {
    {
        echo '__constant int table[2] = {3, 5}; float twice(float x) { return 2 * x; }'
        echo 'kernel void k0(global float *a) { a[0] = twice(a[1]); }'
        for i in $(seq 80); do
            echo "kernel void k$i(global float *a) { local int t[$i]; t[(int)a[2]] = table[(int)a[3]]; k0(a + t[0]); }"
        done
    } >many.cl
    oclude inspect many.cl -O0 --format json >all.json
    [ "$(jq -c '[.kernels[].local_memory] == [range(81) * 4]' all.json)" = true ]
    for i in 0 9 80; do
        diff <(jq ".kernels[$i]" all.json) <(oclude inspect many.cl -O0 -k "k$i" --format json | jq '.kernels[0]')
    done
}
