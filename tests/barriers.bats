#!/usr/bin/env bats
# The shapes around barriers that PoCL miscompiles; docs/architecture.md lists them.
load helpers

@test "divergent branches near conditional barriers are counted for each work-item" {
    for kernel in open_join shared_arm lone_branch; do
        for options in -O0 -O2 --unchecked; do
            echo "$kernel $options"
            profile "$KERNELS/barriers.cl" -k $kernel -g 64 -l 64 --arg n=3 --size out=64 -i $options
            expect_ok 'count("store global") == 16, .counts.work_items.wrote == 16'
        done
    done
}

@test "PoCL sees no barrier of the general kernel, and a specialised one that it gets wrong is dropped" {
    local command=("$KERNELS/barriers.cl" -k shared_arm -g 64 -l 64 --arg n=3 --size out=64 -i -x 120)
    OCLUDE_LEAN_FROM=0 profile "${command[@]}"
    expect_ok 'count("store global") == 16, .counts.lean'
    OCLUDE_LEAN_FROM=0 POCL_EXTRA_BUILD_FLAGS=-DOC_NO_ANCHORS profile "${command[@]}" --keep kept
    expect_ok 'count("store global") == 16'
    grep -q 'oc_run_in_steps(oc_body' kept/instrumented.cl
}

@test "values, private arrays and a struct argument that a work-item changed all outlast barriers" {
    for level in -O0 -O2; do
        profile "$KERNELS/barriers.cl" -k outlasting -g 8x4 -l 4x2 --offset 3x1 --arg box.step=5 --arg trips=3 \
            --size out=32 -i $level --save saved
        expect_ok 'count("store global") == 32'
        python - <<'END'
import numpy
x, y = numpy.meshgrid(numpy.arange(8), numpy.arange(4))
own = x + 3 + 100 * (y + 1)
assert (numpy.load("saved/out/out.npy") == (8 * own + 15).ravel()).all()
END
    done
}

@test "a barrier in a loop whose trips a divergent branch chose makes the kernel a state machine" {
    oclude inspect "$KERNELS/faults.cl" -k chosen_trips -O0 --emit instrumented >divergent.cl
    grep -q 'goto oc_meeting' divergent.cl
    sed 's/get_local_id(0) == 5/get_group_id(0) == 5/' "$KERNELS/faults.cl" >k.cl
    oclude inspect k.cl -k chosen_trips -O0 --emit instrumented >uniform.cl
    run -1 grep 'goto oc_meeting' uniform.cl
}
