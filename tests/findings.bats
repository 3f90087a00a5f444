#!/usr/bin/env bats
# The findings of explain, and what each promises.
load helpers

FLAWS=$KERNELS/flaws.cl

explain() {
    profile explain "$FLAWS" -i -x 120 -k "$@"
}

# mends KIND KERNEL OPTION...: that finding comes first, and its saving is within a factor of two of
# what the estimate gains by the mended twin.
mends() {
    explain "${@:2}" --compare "$2_mended"
    expect_ok ".findings[0].kind == \"$1\", ([.compared.findings[].kind] | index(\"$1\") | not),
        (.findings[0].saving_ms / (.estimate.device_ms - .compared.estimate.device_ms) | . > 0.5, . < 2)"
}

@test "a running value in memory, a double literal and a computed private index" {
    local launch=(-g 262144 -l 256 --arg n=64)
    mends accumulate accumulate "${launch[@]}"
    expect '.outputs == "equal", .findings[0].line == 7, (.findings[0].message | contains("64 times"))'
    mends doubles doubles "${launch[@]}"
    expect '.outputs == "equal", .findings[0].line == 22'
    mends private indexed "${launch[@]}"
    expect '.outputs == "equal", (.findings | length) == 1, (.findings[0].message | contains("table")),
        .warp.global_load.requests == 8192'
}

@test "an array is not blamed for loops with constant bounds, nor at -O0" {
    explain constant_bounds -g 1024
    expect_ok '[.findings[].kind] | index("private") | not'
    explain indexed_mended -g 1024 --arg n=8 -O0
    expect_ok '[.findings[].kind] | index("private") | not'
}

@test "atomics that meet across warps, and warps that wait at a barrier" {
    mends atomics histogram -g 262144 -l 256 --arg n=2097152 --arg in=random:0:255 --size bins=256
    expect '.outputs == "equal", (.findings[0].message | contains("all over the launch"))'
    explain waiting -g 1048576 -l 256 --arg n=16 --arg in=random:0:64
    expect_ok '.findings[0].kind == "barriers"'
}

@test "a saving is the difference of two estimates, also where the footprint shrinks" {
    mends coalescing strided -g 4194304
    expect '.findings[0].saving_ms - .estimate.device_ms + .compared.estimate.device_ms | fabs < 1e-4'
}

@test "without a finding, the report says what bounds the kernel" {
    run -0 oclude explain "$FLAWS" -k strided_mended -g 4194304 -i -d cpu
    contains "$output" 'The kernel is bound by global memory (memory), which is at its limit for 69% of'
    run -0 oclude explain "$FLAWS" -k strided_mended -g 1024 -i -d cpu
    contains "$output" 'a larger launch would tell more'
}

@test "a few work-groups get only their own units' share of the rates" {
    explain doubles_mended -g 1024 -l 256 --arg n=64
    local few
    few=$(part_of_output '.estimate.terms.compute.parts[0].per_ns')
    explain doubles_mended -g 65536 -l 256 --arg n=64
    expect_ok ".estimate.terms.compute.parts[0].per_ns * 4 / 132 / $few - 1 | fabs < 1e-9"
}

@test "tune ranks by the estimate, says so, and keeps such a log apart" {
    local tune=(tune "$SAMPLES/lessons/banks.cl" -g 256x64 -l 32x8 --param 'PAD=0,1' --log log.jsonl)
    profile explain "$SAMPLES/lessons/banks.cl" -g 256x64 -l 32x8 -DPAD=1 -i
    local wanted
    wanted=$(part_of_output .estimate.device_ms)
    profile "${tune[@]}" --objective estimate
    expect_ok ".objective == \"estimate\", .best.configuration.PAD == 1, all(.results[]; .modelled),
        .best.time_ms.median == $wanted, .results[1].time_ms.median > $wanted"
    run -0 oclude tune --replay log.jsonl
    contains "$output" 'ranking       modelled'
    profile "${tune[@]}"
    expect_failure input-error '--objective estimate'
    profile "${tune[@]}" --objective estimate --model wave64
    expect_failure input-error 'another source, device or set of options'
    run -2 oclude "${tune[@]}" --objective estimate -o results.json
}
