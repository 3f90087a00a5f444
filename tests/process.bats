#!/usr/bin/env bats
# Crashes and hangs.
load helpers

FIXED_ENDLESS=("$CASES/bad/endless_loop.cl" -g 64 --size out=64)

# Prints the process id of the runner that the given oclude started, once it is busy.
runner_of() {
    local runner
    for _ in $(seq 200); do
        runner=$(pgrep -P "$1" -x oclude-run) && grep -q searching log && break
        sleep 0.1
    done
    echo "$runner"
}

is_gone() {
    for _ in $(seq 50); do
        [[ $(ps -o state= -p "$1") =~ ^Z?$ ]] && return
        sleep 0.1
    done
    return 1
}

@test "a crashing kernel is a status" {
    profile "$CASES/bad/wild_write.cl" -g 256 --unchecked --size out=1
    expect_failure crash "Segmentation fault" "running"
}

@test "with every argument fixed, only the time limit ends a loop, and the runner goes with it" {
    oclude "${FIXED_ENDLESS[@]}" -d cpu -x 4 -v --format json >result 2>log &
    local main=$! runner
    runner=$(runner_of $main)
    wait $main && status=0 || status=$?
    output=$(<result)
    expect_failure timeout "4 s" -x
    [ -n "$runner" ]
    is_gone "$runner"
}

@test "the runner dies with oclude" {
    oclude "${FIXED_ENDLESS[@]}" -d cpu -x 0 -v 2>log &
    local main=$! runner
    runner=$(runner_of $main)
    kill -9 $main
    [ -n "$runner" ]
    is_gone "$runner"
}
