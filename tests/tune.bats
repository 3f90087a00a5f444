#!/usr/bin/env bats
# oclude tune: what may win, the formats, continuing, and the strategies.

load helpers

TWICE=(tune "$KERNELS/tuning.cl" -k twice -g 1000 --arg n=1000 --param block_size_x=64)

# The status of each variant, in their order.
statuses() {
    jq -r '.results | sort_by(.index) | map(.status) | join(" ")' <<<"$output"
}

@test "expressions give what Python's do, and damaged ones are refused" {
    oracle expressions "$BUILD/tests/unit/evaluate" 1 3000
}

@test "the fastest configurations are wrong, out of bounds or broken, and lose" {
    profile "${TWICE[@]}" --param VARIANT=0,1,2,3,4,5 --keep kept -o t4.json --html page.html
    expect_ok '.best.configuration.VARIANT == 1 and .best.final and .best.guarded == "all"'
    [ "$(statuses)" = "ok ok wrong-output out-of-bounds compile-error device-limit" ]
    expect '.best.options == ["-Dblock_size_x=64", "-DVARIANT=1"]'
    expect '.best.launch == {global: [1024], local: [64]}'
    expect '.results[2:][] | .time_ms == null'
    expect '.results[2].error.message | test("^out\\[77\\] is .*off: 1$")'
    expect '.results[3].error.message | contains("reads in[1000]")'
    expect '.first.configuration.VARIANT == 0 and (.why.reasons[0] | endswith("times fewer instructions"))'
    expect '.why.figures[0] | .first / .best | 15 < . and . < 20'
    contains "$(cat kept/4/kernel.cl)" "#define VARIANT 4" "__kernel void twice"
    contains "$(cat kept/4/build.log)" "this variant does not build"
    [ "$(grep -c '<circle' page.html)" -eq 4 ]

    output=$(cat t4.json)
    expect '.schema_version == "1.0.0" and .metadata.timeunit == "milliseconds"'
    expect '[.results[] | [.invalidity, .correctness]] == [["correct", 1], ["correct", 1],
        ["correctness", 0], ["runtime", 0], ["compile", 0], ["runtime", 0]]'
    expect '.results[0] | .measurements[0].value == (.times.runtimes | sort | .[length / 2 | floor])'
    profile tune --replay t4.json
    expect_ok '.best.configuration.VARIANT == 1 and .best.time_ms.median == .optimum_ms'
}

@test "a leader that is out of bounds in one work-group of many loses" {
    profile tune "$KERNELS/tuning.cl" -k twice -g 131072 --arg n=131072 --param block_size_x=64 --param VARIANT=1,7
    expect_ok '.best.configuration.VARIANT == 1'
    expect '.results[1] | .status == "out-of-bounds" and .final'
}

@test "a configuration that hangs is recorded, and one that fails is no reference" {
    profile "${TWICE[@]}" --param VARIANT=4,1,6 -x 4
    expect_ok '.reference.configuration.VARIANT == 1'
    [ "$(statuses)" = "compile-error ok timeout" ]
    profile "${TWICE[@]}" --param VARIANT=4
    expect_failure compile-error "this variant does not build"
}

@test "--expect, --reference and the tolerances say what is right" {
    python -c 'import numpy as np; a = np.arange(1000, dtype="f4"); np.save("in", a); np.save("out", 2 * a); np.save("few", a[:9])'
    profile "${TWICE[@]}" --param VARIANT=2,1 --arg in=in.npy --expect out=out.npy
    expect_ok '.best.configuration.VARIANT == 1 and .checked_against == "expect"'
    expect '.results[1].error.message | startswith("out[77] is 155, not 154")'
    profile "${TWICE[@]}" --param VARIANT=2,1 --reference 'VARIANT == 1'
    expect_ok
    [ "$(statuses)" = "wrong-output ok" ]
    profile "${TWICE[@]}" --param VARIANT=2,1 --arg in=in.npy --expect out=out.npy --rtol 0.007
    expect_ok
    [ "$(statuses)" = "ok ok" ]
    profile "${TWICE[@]}" --param VARIANT=2,1 --arg in=in.npy --expect out=in.npy --atol 0.5
    expect_failure wrong-output "none of the 2 configurations"
    expect '.best == null and (.results | length) == 2'
    profile "${TWICE[@]}" --param VARIANT=1 --size out=1000 --expect out=few.npy
    expect_failure input-error "few.npy has 9 elements"
}

@test "vector widths, constant and local memory, an image and two files get the same inputs" {
    echo '#define VARIANT 1' >first.cl
    profile tune first.cl "$KERNELS/tuning.cl" -k widths -g 1024 --param block_size_x=32,48 --param WIDTH=2,4 \
        --grid-div-x block_size_x,WIDTH --where 'WIDTH == 4 or block_size_x % 32 == 0' --size scratch=block_size_x
    expect_ok '[.results | sort_by(.index)[] | [.launch.global[0], .status]] ==
        [[512, "ok"], [256, "ok"], [288, "out-of-bounds"]]'
}

@test "a T1 file says it all" {
    profile tune "$CASES/twice.t1.json"
    expect_ok '.best.configuration == {GROUP: 64, VARIANT: 1} and .best.launch == {global: [1024], local: [64]}'
    [ "$(statuses)" = "ok wrong-output" ]
    expect '.warnings == ["the compiler option --fast is ignored"] and .options[-1] == "-DUNUSED=1"'
    jq '.KernelSpecification.Language = "Vulkan"' "$CASES/twice.t1.json" >vulkan.json
    profile tune vulkan.json
    expect_failure unsupported "in Vulkan"
    jq '.KernelSpecification.CompilerOptions = ["--clang=touch"] | del(.KernelSpecification.LocalSize)' \
        "$CASES/twice.t1.json" >short.json
    profile tune short.json
    expect_failure input-error "LocalSize"
}

@test "a killed run goes on, and a log is never mixed with another" {
    local command=("${TWICE[@]}" --param "VARIANT=0,1,2,3" -j 1)
    oclude "${command[@]}" -d cpu -v >/dev/null 2>said &
    until grep -q VARIANT said; do kill -0 $! && sleep 0.01 || return; done
    kill -9 $!
    wait $! || true
    local first
    first=$(sed -n 2p cache/oclude/tuning/*.jsonl)
    profile "${command[@]}" -o nowhere/t4.json
    expect '.earlier_results >= 1 and (.error.message | startswith("cannot write nowhere/t4.json"))'
    profile "${command[@]}"
    expect_ok ".earlier_results == 4 and (.results | length) == 4 and .first.time_ms == ($first).time_ms"
    [ -z "$(ls cache/oclude/tuning)" ]

    profile "${command[@]}" --log log.jsonl --evaluations 1
    printf '{"index": 2, "conf' >>log.jsonl
    profile "${command[@]}" --log log.jsonl
    expect_ok '.earlier_results == 1 and (.results | length) == 4'
    cp log.jsonl before
    profile "${command[@]}" --log log.jsonl --seed 1
    expect_failure input-error "another source, device or set of options"
    profile "${command[@]}" -o log.jsonl
    expect_failure input-error "holds no T4 results"
    cmp log.jsonl before
}

@test "a stored log of version 1 replays, and local search beats random search on it" {
    local log=$ROOT/tests/datasets/tuning-v1.jsonl seed
    profile tune --replay "$log" --html page.html
    expect_ok '(.results | length) == 600 and .best.configuration.tile_y == 8 and .best.time_ms.median == .optimum_ms'
    local -A near=([ils]=0 [random]=0)
    for strategy in ils random; do
        for seed in {1..20}; do
            profile tune --replay "$log" --strategy $strategy --evaluations 10% --seed "$seed"
            expect_ok '(.results | map(.index) | unique | length) == 60, .best.time_ms.median >= .optimum_ms'
            near[$strategy]=$((near[$strategy] + $(jq 'if .best.time_ms.median <= 1.05 * .optimum_ms then 1 else 0 end' <<<"$output")))
        done
    done
    [ "${near[ils]}" -ge $((near[random] + 4)) ]
}

@test "wrong spaces are refused with their cause, and values stay text" {
    profile "${TWICE[@]}" --where 'block_size_y > 1'
    expect_failure input-error "no parameter block_size_y"
    profile "${TWICE[@]}" --where 'block_size_x > 1 && 2'
    expect_failure input-error "stops at & 2"
    profile "${TWICE[@]}" --where 'block_size_x < 1'
    expect_failure input-error "leave no configuration"
    profile "${TWICE[@]}" --param 'a=range(2000)' --param 'b=range(2000)'
    expect_failure input-error "past the limit of 2000000"
    profile "${TWICE[@]}" --param $'a=1\n#error'
    expect_failure input-error "on one line"
    profile "${TWICE[@]}" --param VARIANT=1 --param 'note=<script>' --html page.html
    expect_ok
    contains "$(cat page.html)" "note=&lt;script&gt;"
    run -1 grep '<script' page.html
}

@test "oclude.tune takes arrays and answers" {
    PYTHONPATH=$ROOT/python python - "$KERNELS/tuning.cl" <<'PYTHON'
import pathlib, sys, numpy as np, oclude
data = np.arange(1000, dtype=np.float32)
settings = dict(global_size=1000, device="cpu", args={"in": data, "n": 1000})
source = pathlib.Path(sys.argv[1]).read_text()
params = {"block_size_x": np.array([64]), "VARIANT": range(3)}
tuning = oclude.tune(source, "twice", params=params, where="VARIANT > 0", expect={"out": 2 * data}, **settings)
assert tuning.best == {"block_size_x": 64, "VARIANT": 1} and tuning.best_ms > 0
assert [result["status"] for result in tuning.results] == ["ok", "wrong-output"]
try:
    oclude.tune(source, "twice", params=params, expect={"out": data}, **settings)
except oclude.Error as error:
    assert error.status == "wrong-output"
else:
    raise AssertionError("a wrong answer won")
PYTHON
}

@test "the manual's example runs, and a kernel that unrolls into hundreds of accesses is guarded at -O0" {
    ln -s "$SAMPLES" samples
    run bash -c "$(sed -n '/^    oclude tune samples.tuning/,/--html/p' "$ROOT/docs/tuning.md") -d cpu"
    [ "$status" -eq 0 ]
    contains "$output" "exhaustive, 6 of 6 configurations" "-Dblock_size_y=4"
    cat >k.cl <<'KERNEL'
__kernel void sum(__global const float *in, __global float *out)
{
    float sum = 0;
#pragma unroll
    for (int i = 0; i < 300; i++)
        sum += in[get_global_id(0) + i];
    for (int i = 0; i < DELAY; i++)
        sum = fmax(sum, sqrt(in[i % 8] + sum));
    out[get_global_id(0)] = sum;
}
KERNEL
    profile tune k.cl -g 256 --param DELAY=5000,0
    expect_ok '.best.configuration.DELAY == 0 and .why.level == 0'
}

@test "a parameter that nothing mentions, and a launch with too few dimensions, are named" {
    profile tune "$SAMPLES/vecadd.cl" -g 256 --arg n=256 --param block_size_x=64,256 --param UNROL=1,2 --evaluations 1
    expect_ok '.warnings == ["neither the source nor the launch mentions the parameter UNROL"]'
    echo '__kernel void k(__global int *a) { if (get_global_id(1)) a[0] = 1; }' >k.cl
    profile tune k.cl --param block_size_x=64
    expect_exit 1
    contains "$output" "writes nothing" "give -g XxY"
}
