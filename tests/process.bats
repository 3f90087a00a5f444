#!/usr/bin/env bats
# Crashes, hangs and the cache.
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

write_kernel_with_header() {
    mkdir -p "$1"
    echo "#define TRIPS $2" >"$1/trips.h"
    cat >k.cl <<'END'
#include "trips.h"
__kernel void k(__global int *out)
{
    for (int i = 0; i < TRIPS; i++)
        out[i] = i;
}
END
}

@test "the cache serves a second run, and notices an edited or a newly shadowing header" {
    local options=(k.cl -I "some folder" -g 1 -O0 --save saved)
    write_kernel_with_header "some folder" 3
    profile "${options[@]}"
    expect_ok '.cached == false and count("store global") == 3'
    profile "${options[@]}"
    expect_ok '.cached and count("store global") == 3'

    cp -p "some folder/trips.h" stamp
    write_kernel_with_header "some folder" 5
    touch -r stamp "some folder/trips.h"
    profile "${options[@]}"
    expect_ok '.cached == false and count("store global") == 5'
    # What was timed, and saved, followed the edit too.
    python -c 'import numpy; assert list(numpy.load("saved/out/out.npy")) == [0, 1, 2, 3, 4]'

    write_kernel_with_header . 7
    profile "${options[@]}"
    expect_ok 'count("store global") == 7'
    profile "${options[@]}" --ignore-cache
    expect_ok '.cached == false'
}

@test "a damaged or unwritable cache only costs a compile" {
    profile "$SAMPLES/vecadd.cl" -i
    sed -i 's/"instructions.fadd":1/"instructions.fadd":9/; s/"float\*"/"short*"/' cache/oclude/*/*
    profile "$SAMPLES/vecadd.cl" -i
    expect_ok '.cached == false and count("fadd") == 4096'
    touch file
    XDG_CACHE_HOME=$PWD/file profile "$SAMPLES/vecadd.cl" -i
    expect_ok 'count("fadd") == 4096'
}

@test "the cache keeps to its size, and can be cleared" {
    for n in $(seq 12); do
        OCLUDE_CACHE_MB=0.05 oclude inspect "$SAMPLES/vecadd.cl" -DN="$n" >/dev/null
    done
    local bytes
    bytes=$(cat cache/oclude/*/* | wc -c)
    [ "$bytes" -gt 20000 ]
    [ "$bytes" -le 52429 ]
    oclude --clear-cache
    [ -z "$(find cache/oclude -type f)" ]
}

@test "eight runs at once on one cache agree" {
    local pids=()
    for n in $(seq 8); do
        oclude "$SAMPLES/spmv.cl" -i -d cpu -x 120 --format json >"$n.json" &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do
        wait "$pid"
    done
    [ "$(jq -c '[.status, .counts.instructions, .repeat]' ./*.json | sort -u | wc -l)" -eq 1 ]
}
