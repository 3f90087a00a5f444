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
    run -0 oclude explain "$FLAWS" -k strided_mended -g 16777216 -i -d cpu
    [[ $output == *'The kernel is bound by global memory (memory), which is at its limit for '[78]?'% of'* ]]
    run -0 oclude explain "$FLAWS" -k strided_mended -g 1024 -i -d cpu
    contains "$output" 'a larger launch would tell more'
}

@test "a few work-groups get only their own units' share of the rates" {
    explain doubles_mended -g 1024 -l 256 --arg n=64
    local few
    few=$(part_of_output '.estimate.terms.compute.parts[0].per_ns')
    explain doubles_mended -g 67584 -l 256 --arg n=64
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

# step FILE ROW: that rung of the ladder gets its flaw as the first finding, with a saving within a factor
# of two of what the next rung gained on the GPU.
step() {
    local rungs kernel options flaw ms next_ms
    mapfile -t rungs < <(grep "^$1" "$SAMPLES/ladders/ladders.tsv")
    IFS=$'\t' read -r _ kernel options flaw _ ms <<<"${rungs[$2]}"
    next_ms=$(cut -f6 <<<"${rungs[$2 + 1]}")
    read -ra options <<<"$options"
    profile explain "$SAMPLES/ladders/$1" -k "$kernel" "${options[@]}" -i -x 120
    expect_ok ".findings[0].kind == \"$flaw\", (.findings[0].saving_ms / ($ms - $next_ms) | . > 0.5, . < 2),
        .estimate.range_ms[0] < $ms, .estimate.range_ms[1] > $ms"
}

@test "steps of the ladders are named, and save what they did on a GPU" {
    step substitute.cl 0
    step nearest.cl 1
    step matmul.cl 3
    expect '.findings[0].remedy | contains("several results")'
}

@test "a constant buffer is read like a global one, and increments in local memory do not queue" {
    explain buffered -g 65536 --arg n=16 --size table=256 --arg table=random:0:256
    expect_ok '.warp.constant_load.conflicts > 0, ([.findings[].kind] | index("constant") | not)'
    explain histogram_mended -g 65536 -l 256 --arg n=65536 --arg in=zeros --size bins=256
    expect_ok '.warp.local_atomic.conflicts == 0'
}

@test "a gather costs by the size of its table, which the caches hold or do not" {
    local size amounts=()
    echo '{"device_profile": 1, "architecture": {"unit_cache_bytes": 8192, "shared_cache_bytes": 1048576}}' >small.json
    for size in 512 65536 2097152; do
        explain gather -g 1048576 -l 256 --arg "picks=random:0:$size" --size "table=$size" --model small.json
        amounts+=("$(part_of_output '.estimate.terms.global.parts | map({(.name): (.amount / 1048576)}) | add')")
    done
    output=$(jq -s . <<<"${amounts[*]}")
    # Per work-item: 8 bytes of the two streams, and a sector of 32 from where the table is not held.
    expect '(.[0] | .["L2 cache"] < 10, .memory < 10), (.[1] | .["L2 cache"] > 34, .memory < 10), .[2].memory > 30'
}

@test "rows that the resident work-items cannot keep in a unit's cache are fetched again" {
    local size amounts=()
    for size in 1048576 8192; do
        echo "{\"device_profile\": 1, \"architecture\": {\"unit_cache_bytes\": $size}}" >gpu.json
        explain rows -g 1024 -l 256 --arg n=64 --model gpu.json
        amounts+=("$(part_of_output '.estimate.terms.global.parts[] | select(.name == "L2 cache").amount')")
    done
    [ "${amounts[0]%.*}" -eq $((1024 * (64 * 4 + 4))) ]
    [ "${amounts[1]%.*}" -eq $((1024 * (64 * 32 + 4))) ]
}

@test "registers limit the occupancy, and what does not fit in them is spilled" {
    explain values -g 65536 -l 64 --arg n=8 -DVALUES=8
    expect_ok '.resources.source == "modelled", .resources.registers < 32, .warp.occupancy.ratio == 1'
    explain values -g 65536 -l 64 --arg n=8 -DVALUES=100
    expect_ok '(.resources | .registers > 96, .registers < 128, .spill_bytes == 0), .warp.occupancy.limit == "registers"'
    explain values -g 65536 -l 1024 --arg n=8 -DVALUES=100
    expect_ok '(.resources | .registers == 64, .spill_bytes > 100), (.findings[0] | .kind == "private", (.message | contains("spills")))'
}

@test "a GPU's own profile has every figure that the model takes from a measurement" {
    cc -shared -fPIC -D_GNU_SOURCE "$KERNELS/faulty_driver.c" -o faulty.so
    FAULT=gpu LD_PRELOAD=$PWD/faulty.so POCL_MEMORY_LIMIT=1 run -0 oclude device -x 200 --format json
    expect "(.fitted | keys) == $(jq -c '.fitted | keys' "$ROOT/profiles/h100.json"), (.fitted[] > 0),
        .fitted.hit_cycles < .fitted.miss_cycles, .architecture.unit_cache_bytes > 0"
    echo "$output" >own.json
    explain strided_mended -g 4096 --model own.json
    expect_ok ".warp.size == $(jq .architecture.warp_size own.json), .estimate.terms.launch.ms * 1000 / $(jq .fitted.launch_us own.json) > 0.999"
}

@test "a warp's stores to one line take one turn together" {
    echo 'kernel void k(global volatile int *out) { for (int i = 0; i < N; i++) out[i * STEP] = i; }' >k.cl
    local turns='[.estimate.terms.global.parts[] | select(.name == "crowded stores").amount][0]' one
    profile explain k.cl -g 65536 -l 256 -i -DN=1 -DSTEP=1
    one=$(jq "$turns" <<<"$output")
    profile explain k.cl -g 65536 -l 256 -i -DN=4 -DSTEP=1
    expect_ok "$turns == $one"
    profile explain k.cl -g 65536 -l 256 -i -DN=4 -DSTEP=32
    expect_ok "$turns > 2 * $one"
}

@test "tune times first what the estimate favours" {
    local tune=(tune "$SAMPLES/lessons/banks.cl" -g 256x64 -l 32x8 --param 'PAD=0,16,1,8' --strategy estimate)
    profile "${tune[@]}" --evaluations 2
    expect_ok '([.results[].configuration.PAD] | sort) == [0, 1], all(.results[]; .modelled == null), .objective == null'
    run -2 oclude "${tune[@]}" --objective estimate
}
