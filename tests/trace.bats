#!/usr/bin/env bats
# One work-item, step by step.
load helpers

STEPS=$KERNELS/steps.cl

trace() {
    run --separate-stderr oclude trace "$@" -d cpu
}

@test "each load, store, variable, branch and barrier shows as the source has it" {
    trace "$STEPS" -k all_kinds -g 4 --item 2 --arg ps.id=10 --arg ps.pos=0.25 --arg out=iota --arg pair=0,3
    [ "$status" -eq 0 ]
    contains "$output" "7: int i = get_global_id(0), acc = -1;" "set     i = 2" "set     big = 4000000000" \
        "set     p = &ps[2]" "set     v = &acc" "load    ps[2].id = 10" "set     acc = 9" \
        "load    out[4] = (4, 5, 6, 7)" "load    own[2] = 3" "load    table[1] = -6" \
        "store   tile[2][2] = -3" "barrier waits" "branch  false" "set     acc = 15" "set     c = -3" \
        "set     d = 0.1" "atomic_add(&cnt[0]) returns" "store   ps[2].tags[1] = 4000000000" \
        "store   out[10] = 10.35" "after 20 steps"
}

@test "the steps follow the data, in two dimensions too" {
    profile trace "$SAMPLES/stencil.cl" -g 32x32 --item 17,2 --arg in=iota --arg width=32 --arg height=32
    expect_ok '.trace.item == [17, 2],
               [.trace.steps[].events[] | select(.kind == "load") | .name + "=" + .value] ==
               ["in[81]=81", "in[80]=80", "in[82]=82", "in[49]=49", "in[113]=113"]'
    profile trace "$CASES/valid/image_sampler.cl" --item 17 --arg picture=0.5
    expect_ok '.trace.steps | any(.events[] | .name == "picture at (1, 1)" and .value == "(0.5, 0.5, 0.5, 0.5)")'
}

@test "--lines filters, and --limit cuts" {
    profile trace "$STEPS" -k overrun -g 8 --arg n=299 --lines 29
    expect_ok '.trace | (.steps | length == 200), all(.steps[]; .line == 29), .left_out == 100, .total_steps > 600'
    profile trace "$STEPS" -k overrun -g 8 --arg n=299 --lines 29-30 --limit 0
    expect_ok '.trace | (.steps | length == 301), .left_out == 0'
}

@test "a fault picks the first work-item that has it, and shows the steps before it" {
    local launch=("$STEPS" -k overrun -g 64 -l 16 --size a=100 --arg n=3)
    profile trace "${launch[@]}" --limit 2
    expect_failure out-of-bounds steps.cl:29
    expect '.trace | .item == [49], .left_out == 7, (.fault.message | contains("a[100]")),
            .steps[0].events[0] == {kind: "set", name: "k", value: "2", space: "private", bytes: 4},
            (.steps[1].events[-1] | .name == "a[100]" and .out_of_bounds and .value == null)'
    trace "${launch[@]}" --item 1
    [ "$status" -eq 1 ]
    contains "$output" "store   a[1] = " "try --item 49"
}

@test "an endless loop and a divergent barrier end their traces" {
    profile trace "$CASES/bad/endless_loop.cl" -x 8 --limit 4 -g 1
    expect_failure timeout
    expect '.trace | (.steps | length == 4), (.fault.message | contains("this loop"))'
    profile trace "$CASES/bad/divergent_barrier.cl" -g 128 -l 64
    expect_failure barrier-divergence
    expect '.trace.fault.message | contains("barrier")'
}

@test "a work-item outside the launch, and bad numbers, are refused" {
    profile trace "$SAMPLES/vecadd.cl" -g 64 --item 64
    expect_failure input-error --item 64
    run -2 oclude trace "$SAMPLES/vecadd.cl" --item -1
    run -2 oclude trace "$SAMPLES/vecadd.cl" --lines 9-3
}
