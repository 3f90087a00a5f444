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

@test "when PoCL does go wrong, a cross-check gets the counts right" {
    POCL_EXTRA_BUILD_FLAGS=-DOC_NO_ANCHORS \
        profile "$KERNELS/barriers.cl" -k shared_arm -g 64 -l 64 --arg n=3 --size out=64 -i -x 120 --keep kept
    expect_ok 'count("store global") == 16'
    grep -q 'goto oc_meeting' kept/instrumented.cl
}

# On PoCL the cross-check would make up for a wrong analysis, so this looks at the printed kernel.
@test "a barrier in a loop whose trips a divergent branch chose makes the kernel a state machine" {
    oclude inspect "$KERNELS/faults.cl" -k chosen_trips -O0 --emit instrumented >divergent.cl
    grep -q 'goto oc_meeting' divergent.cl
    sed 's/get_local_id(0) == 5/get_group_id(0) == 5/' "$KERNELS/faults.cl" >k.cl
    oclude inspect k.cl -k chosen_trips -O0 --emit instrumented >uniform.cl
    run -1 grep 'goto oc_meeting' uniform.cl
}
