#!/usr/bin/env bats
# Sub-groups, CUDA's warps and half, on a device that has none of them.
load helpers

export OCLUDE_HIDE_EXTENSIONS=cl_khr_fp16,cl_khr_subgroups,__opencl_c_subgroups,cl_intel_subgroups

# lanes KERNEL [OPTION...] and warps KERNEL [OPTION...] check one.
lanes() {
    profile check "$KERNELS/subgroups.cl" -k "$1" -g 128 -l 64 --sub-group-size 16 -x 120 "${@:2}"
}

warps() {
    profile check "$KERNELS/warps.cu" -k "$1" -g 128 -l 64 -x 120 "${@:2}"
}

expect_clean() {
    expect_ok '(.checks | [.races, .uninitialised]) == ["none", "none"], (.problems | length == 0)'
}

# expect_problem KIND TEXT...: the first one.
expect_problem() {
    expect ".status == \"$1\"" && contains "$(jq -r '.problems[0] | .message, .remedy' <<<"$output")" "${@:2}"
}

@test "OpenCL's sub-group functions give what their definitions say" {
    oracle lane_functions opencl together --unchecked
}

@test "CUDA's warp functions and cooperative groups give what their definitions say" {
    oracle lane_functions cuda apart --unchecked
}

@test "lanes that meet under random branches, loops and returns agree with a model" {
    oracle meetings opencl 2 1
    oracle meetings cuda 1 1
}

@test "half arithmetic and conversions round once, for every half" {
    oracle halves 1 --unchecked
    oracle halves 4 --unchecked
}

@test "an emulated kernel has counts, its size, and a reason for having no times" {
    profile_source -g 80 -l 40 --save saved <<<'kernel void k(global uint *out) { out[get_global_id(0)] = get_sub_group_size(); }'
    expect_ok '.launch.sub_group_size == 32, .counts.calls.get_sub_group_size == 80, .time_ms == null,
        (.no_times | contains("sub-groups of 32"))'
    profile k.cl -g 80 -l 40 --sub-group-size 8
    expect_ok '.launch.sub_group_size == 8, .repeat[-1] == "--sub-group-size=8"'
    run -2 oclude k.cl --sub-group-size 12
    profile_source <<<'kernel void k(global half *a) { a[get_sub_group_id()] = a[0] * missing; }'
    expect_failure compile-error missing
    expect '.error.message | contains("get_sub_group_id'"'"'") | not'
}

@test "the functions of a whole work-group give what their definitions say" {
    python "$ROOT/tests/oracle/group_functions.py"
}

@test "an emulated function of a work-group is one call, has no times, and needs all work-items" {
    profile_source -g 64 -l 32 <<<'kernel void k(global int *a) { a[get_global_id(0)] = work_group_reduce_add(1); }'
    expect_ok '.counts.calls == {get_global_id: 64, work_group_reduce_add: 64}, .checks.races == "none",
        (.no_times | contains("work_group_*"))'
    profile_source -g 64 -l 32 <<<'kernel void k(global int *a) { if (get_local_id(0)) a[0] = work_group_any(1); }'
    expect_failure barrier-divergence k.cl:1
}

@test "Intel's block reads and writes are one call each, and guarded" {
    cat >k.cl <<'END'
__attribute__((intel_reqd_sub_group_size(8))) kernel void k(global const uint *in, global uint *out)
{
    size_t start = get_global_id(0) / 8 * 16;
    intel_sub_group_block_write2(out + start, intel_sub_group_block_read2(in + start).yx);
}
END
    profile k.cl -g 32 -l 16 --arg in=iota --size in=64 --size out=64 -i --save saved
    expect_ok '.counts.calls.intel_sub_group_block_read2 == 32, count("load global") == 0,
        .counts.bytes == {global_read: 256, global_written: 256}, .checks.races == "none", .warnings == null'
    python -c 'import numpy as np; assert (np.load("saved/out/out.npy") == np.arange(64) ^ 8).all()'
    profile k.cl -g 32 -l 16 --size in=63 --size out=64 -i
    expect_failure out-of-bounds "k.cl:4: reads in[63]"
}

@test "a meeting's own traffic is in no count and no trace, also in a specialised kernel" {
    local sum=("$KERNELS/subgroups.cl" -k group_sum -l 64 --sub-group-size 16 --arg in=ones -x 120)
    profile "${sum[@]}" -g 2097152 -i --keep kept --save saved
    expect_ok '.counts.calls.sub_group_reduce_add == 2097152 / 64 * 80,
        (.counts.bytes | [.local_read, .local_written]) == [524288, 524288]'
    [ -s kept/lean.cl ]
    python -c 'import numpy as np; assert np.load("saved/out/out.npy").tolist() == [64] * 32768'
    run --separate-stderr oclude trace "${sum[@]}" -g 64 --item 0 -d cpu
    [ "$(grep -oE '(load|store) +\S+ = [0-9]+' <<<"$output" | xargs)" = \
        "load in[0] = 1 store sums[0] = 16 load sums[0] = 16 store out[0] = 64" ]
}

@test "a sub-group's barrier orders its own lanes, and only the memory that it names" {
    lanes exchange --arg flags=1 --arg partner=1
    expect_clean
    lanes exchange --arg flags=2 --arg partner=1
    expect_problem data-race "subgroups.cl:9: work-item 0 writes tile[0]" "work-item 1 reads it at line 12" \
        "Put sub_group_barrier(CLK_LOCAL_MEM_FENCE)"
    lanes exchange --arg flags=1 --arg partner=16
    expect_problem data-race "work-item 16 reads it at line 12" "different sub-groups"
}

@test "what an absent lane gives is a problem where it is used, and so is what a lane never set" {
    lanes sum_down --arg writer=0 --arg forgetful=16
    expect_clean
    lanes sum_down --arg writer=1 --arg forgetful=16
    expect_problem uninitialised "subgroups.cl:31: work-item 1 uses" "subgroups.cl:29 took from a lane"
    lanes sum_down --arg writer=0 --arg forgetful=3
    expect_problem uninitialised "'tile' in local memory"
}

@test "lanes that do not come are a fault, with its line" {
    local launch=(-g 64 -l 64 -i --unchecked --size out=64 -x 120)
    profile "$KERNELS/subgroups.cl" -k some_lanes "${launch[@]}"
    expect_failure barrier-divergence "subgroups.cl:18: only some work-items of a sub-group"
    launch+=("$KERNELS/warps.cu")
    profile "${launch[@]}" -k bad_masks --arg callers=255 --arg mask=255
    expect_ok '.counts.calls.__ballot_sync == 16'
    profile "${launch[@]}" -k bad_masks --arg callers=255 --arg mask=511
    expect_failure barrier-divergence "warps.cu:38: the mask names a lane that never arrives"
    profile "${launch[@]}" -k bad_masks --arg callers=511 --arg mask=255
    expect_failure barrier-divergence "warps.cu:38:" "a mask that leaves it out"
    profile "${launch[@]}" -k unequal_masks
    expect_failure barrier-divergence "warps.cu:45: the mask names a lane"
    profile "${launch[@]}" -k whole_grid
    expect_failure unsupported "warps.cu:73" "a whole grid"
}

@test "in CUDA nobody waits for threads that have returned, and lanes may meet at two calls" {
    # --expect runs the plain translation.
    python -c 'import numpy as np
np.save("early.npy", np.int32([[i - (i % 64 > 0), 64 if i < 64 else 36, 32 if i < 64 else 18, 11 * (i < 64),
                                32 if i < 96 else 4, i // 32 * 32] for i in range(100)]).ravel())'
    warps early_return --arg n=100 --size out=600 --expect out=early.npy
    expect_clean
    profile "$KERNELS/warps.cu" -k two_calls -g 64 -l 64 -i --unchecked --size out=64 --save saved
    expect_ok
    python -c 'import numpy as np
assert np.load("saved/out/out.npy").tolist() == [99 + i if i % 2 else -i - 1 for i in range(64)]'
}

@test "the last warp of a reduction needs both of its __syncwarp" {
    warps last_warp --arg waits=3 --arg in=ones --size out=2 --expect out=64
    expect_clean
    for waits in 1 2; do
        warps last_warp --arg waits=$waits
        expect_problem data-race "warps.cu:58:" "line 61" "Put __syncwarp() between the two"
    done
}

@test "the races of random accesses and masks are those that vector clocks find" {
    run oracle lane_races 0 8
    expect_exit 0
    contains "$output" "none of 0" "one of"
}
