#!/usr/bin/env bats
# The warp model, the estimate and the lessons.
# shellcheck disable=SC2016  # the variables in single quotes are jq's
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

PATTERNS=$CASES/warp/patterns.cl

explain() {
    profile explain "$@" -i
}

@test "the known patterns give their requests, sectors and conflicts exactly" {
    local kernel figures seen=0
    while read -r kernel figures; do
        explain "$PATTERNS" -k "$kernel" -g 1024 -l 64
        expect_ok '.warp.efficiency == 1, .warp.sampled == false'
        [ "$(jq -r '.warp | [(.global_load, .global_store | .requests, .sectors),
                             (.local_load, .local_store | .conflicts)] | @tsv' <<<"$output")" = "$figures" ]
        case $kernel in
        stride8) expect '[.findings[] | .kind, .line] == ["coalescing", 4]' ;;
        bank2 | bank32) expect '[.findings[].kind] == ["banks"]' ;;
        *) expect '.findings == []' ;;
        esac
        seen=$((seen + 1))
    done < <(tail -n +2 "$CASES/warp/expected.tsv")
    [ "$seen" -eq 7 ]
}

@test "the terminal shows the annotated source, the arithmetic and the finding" {
    run -0 oclude explain "$PATTERNS" -k stride8 -g 1024 -l 64 -d cpu
    contains "$output" "1,024   100%       18/4" "4: kernel void stride8" "the whole launch was traced" \
        "line 4: each warp reads 32 sectors of 'a' where 4 would do: neighbouring work-items are 32 bytes apart" \
        "36,864 bytes / " "not on the modelled GPU" counted modelled measured
}

@test "divergence, imbalance and barriers are those of the source" {
    cat >k.cl <<'END'
__kernel void k(__global volatile int *out)
{
    int lane = get_local_id(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int i = 0; i < (lane == 0 ? 100 : 1); i++)
        out[get_global_id(0)] = i;
    if (lane == 99)
        out[0] = 1;
}
END
    explain k.cl -g 128 -l 64 -O0
    expect_ok 'def line(n): some(.lines[] | select(.line == n));
               .warp.barriers == 4, line(4).barriers == 4, line(8).runs == 0,
               line(6).runs == 2 * (100 + 63), line(6).global_store.requests == 2 * (100 + 1),
               (line(6).efficiency - 163 / 101 / 32 | fabs < 1e-6), line(7).efficiency == 1,
               line(7).divergent_branches == 0, .warp.imbalance.ratio > 20,
               .findings[0].kind == "divergence", .findings[0].line == 5, ([.lines[].share] | add - 1 | fabs < 1e-9)'
}

@test "the footprint, the occupancy and the estimate add up" {
    explain "$SAMPLES/matmul_tiled.cl" -g 32x32
    expect_ok '.warp.footprint.bytes == 3 * 4096, (.warp.footprint.reuse - 5 / 3 | fabs < 1e-9), .findings == [],
               .warp.occupancy == {ratio: 1, groups_per_unit: 8, warps_per_group: 8, local_bytes: 2048}'
    expect '.estimate | (.device_ms - .terms.launch.ms - .terms.overlap.ms - .terms[.longest].ms | fabs < 1e-12),
                        .range_ms[0] < .device_ms, .range_ms[1] > .device_ms'
    expect '.estimate | def part(name): some(.terms[].parts[]? | select(.name == name)).ms;
            [.terms.compute.ms, part("L2 cache"), part("L1 cache") + part("banks"), .terms.latency.ms] as $terms
            | ($terms | map(. * . * .) | add | cbrt) + .terms.launch.ms - .device_ms | fabs < 1e-12'
    expect 'some(.estimate.terms[].parts[]?) | .amount / .per_ns / 1e6 / .ms - 1 | fabs < 1e-9'
    expect '.estimate.roofline.intensity - .counts.flops / 12288 | fabs < 1e-9'
    explain "$SAMPLES/reduce.cl" -g 65536 -l 64 --size partial=12000
    expect_ok '.warp.occupancy | .groups_per_unit == 4 and .ratio == 0.125 and .limit == "local memory"'
    expect '.findings | any(.kind == "occupancy")'
}

@test "a large launch is sampled, says so, and keeps the first group's work" {
    explain "$SAMPLES/vecadd.cl" -g 16777216
    expect_ok '.warp.sampled, .warp.traced_groups < 1000, .warp.global_load.sectors == 4194304,
               .warp.footprint.bytes == 12 * 16777216, .estimate.bound == "global", .findings == []'
    cat >k.cl <<'END'
__kernel void k(__global volatile int *out, int n)
{
    if (get_global_id(0) < 32)
        for (int i = 0; i < n; i++)
            out[8 * get_global_id(0)] = i;
    if (get_group_id(0) == 1)
        for (int i = 0; i < n; i++)
            out[1] = i;
}
END
    explain k.cl -g 1048576 -l 64 --arg n=10000
    expect_ok '(some(.lines[] | select(.line == 5)).global_store | .requests == 10000 and .sectors == 320000),
               .warp.untraced_share > 0.01, (.warnings[0] | contains("no traced work-item"))'
}

@test "a warp too long for the trace is cut short, and scaled by the counts" {
    explain - -g 64 -l 64 --arg n=600000 <<'END'
__kernel void k(__global volatile int *out, int n)
{
    for (int i = 0; i < n; i++)
        out[get_global_id(0)] = i;
}
END
    expect_ok '.warp.cut_short, .warp.global_store.requests == 1200000, .warp.global_store.sectors == 4800000,
               (.warnings[0] | contains("too long")), (.source["<stdin>"][2] | contains("for (int i"))'
}

@test "copies, vloads, atomics and constant memory are requests too" {
    cat >k.cl <<'END'
__kernel void k(__global const float *in, __global float *out, __constant float *table, __global int *count)
{
    __local float tile[128];
    event_t done = async_work_group_copy(tile, in, 128, 0);
    wait_group_events(1, &done);
    int i = get_global_id(0);
    vstore2((float2)(tile[i], table[i % 8]), i, out);
    atomic_xchg(count, i);
}
END
    explain k.cl -g 64 -l 64
    expect_ok '.warp | .global_load.requests == 4, .global_load.sectors == 16, .local_store.requests == 4,
               .global_store.requests == 4, .global_store.sectors == 32, .constant_load.conflicts == 14,
               .global_atomic.requests == 2'
}

@test "the model comes from a name or a profile, and a bad one is named" {
    explain "$PATTERNS" -k unit -g 1024 -l 64 --model wave64
    expect_ok '.warp.size == 64, .warp.global_load == {requests: 16, sectors: 128, ideal_sectors: 128}'
    printf '\xef\xbb\xbf{"device_profile": 1,\r\n"architecture": {"sector_bytes": 64, "banks": 16}}' >own.json
    explain "$PATTERNS" -k bank32 -g 1024 -l 64 --model own.json
    expect_ok '.warp.global_load.sectors == 64, .warp.local_load.conflicts == 32 * 2 * 15'
    jq 'del(.architecture, .fitted) | .device.name = "other" | .peak.global_gb_s = 100' \
        "$ROOT/profiles/h100.json" >measured.json
    explain "$SAMPLES/vecadd.cl" --model measured.json
    expect_ok '.estimate.roofline.peak_gb_s == 100, (.warnings[0] | contains("architecture"))'
    echo '{"device_profile": 1, "architecture": {"warp_size": 128}}' >wide.json
    explain "$PATTERNS" -k unit --model wide.json
    expect_failure input-error architecture.warp_size "1 to 64"
    explain "$PATTERNS" -k unit --model h200
    expect_ok '.warp.model == "NVIDIA H200", .warnings == null or .warnings == []'
    explain "$PATTERNS" -k unit --model h300
    expect_failure input-error h300 wave64
}

@test "--compare takes a kernel, a file or options, and passes a failure on" {
    explain "$PATTERNS" -k unit -g 1024 -l 64 --compare stride8
    expect_ok '.kernel == "unit", .compared.kernel == "stride8", .compared.launch == .launch'
    explain "$PATTERNS" -k unit -g 1024 --compare "$SAMPLES/vecadd.cl"
    expect_ok '.compared.kernel == "vecadd"'
    run -0 --separate-stderr oclude explain "$SAMPLES/lessons/divergence.cl" -d cpu -i -DRUN=2 --compare '-DRUN=32 -l 64'
    contains "$output" "A: two_ways -DRUN=2 -l 256" "B: two_ways -DRUN=32 -l 64"
    [ -z "$stderr" ]
    explain "$PATTERNS" -k unit --compare missing
    [ "$status" -eq 1 ]
    expect '.status == "input-error", (.error.message | contains("--compare") and contains("missing"))'
}

@test "a launch that faults gets no explanation, and no page" {
    explain "$CASES/bad/wild_write.cl" --html page.html
    expect_failure out-of-bounds
    [ ! -e page.html ]
    cp "$PATTERNS" mine.cl
    run -2 oclude explain "$PATTERNS" -k unit --html mine.cl
    cmp "$PATTERNS" mine.cl
}

@test "the page works in a browser, and keeps the source as text" {
    echo secret >other.txt
    cat >'<b>&.cl' <<'END'
// </script><script>window.injected = 1</script><!-- <img src=x onerror="window.injected = 1">
__kernel void k(__global const float *in, __global float *out)
{
    __local float tile[64 * 32];
    int i = get_global_id(0), l = get_local_id(0);
    tile[l * 32] = 2 * in[i * 8];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l % 4 == 0)
        out[i] = tile[l * 32];
#line 1 "other.txt"
}
END
    oclude explain '<b>&.cl' -g 256 -l 64 -d cpu --html one.html
    oclude explain '<b>&.cl' -g 256 -l 64 -d cpu -i --html two.html --compare '-l 32'
    run -1 grep secret one.html
    oracle page one.html two.html
}

@test "the lessons' commands run, and show what the lessons say" {
    local command results=()
    cd "$ROOT"
    while read -r command; do
        results+=("$(eval "$command -i -d cpu -x 120 --format json")")
    done < <(grep '^    oclude explain \S*\.cl ' docs/teaching.md)
    output=$(jq -s . <<<"${results[*]}")
    expect 'map([.findings[0].kind, .compared.findings[0].kind]) ==
            [["coalescing", null], ["banks", null], ["divergence", null], ["reuse", "coarsening"], [null, "grid"],
             ["grid", "atomics"], ["coarsening", null], ["atomics", "coarsening"], ["coarsening", null],
             ["coalescing", "coarsening"], ["coarsening", null]]'
    expect '.[0] | .counts.total == .compared.counts.total,
                   .warp.global_load.sectors == 8 * .compared.warp.global_load.sectors'
    expect '.[1] | (.warp.local_load | .conflicts == 31 * .requests), .compared.warp.local_load.conflicts == 0,
                   [., .compared | .estimate.bound] == ["local", "global"]'
    expect '.[2] | .outputs == "differ", .estimate.device_ms / .compared.estimate.device_ms > 1.8'
    expect '.[3] | .counts.flops == .compared.counts.flops,
                   .estimate.roofline.intensity == .compared.estimate.roofline.intensity,
                   (.estimate.device_ms / .compared.estimate.device_ms | . > 1.1, . < 2),
                   .warp.global_load.requests == .compared.warp.local_load.requests'
    expect '.[5:7] | all(.outputs == "equal"), .[1].compared.estimate.terms.latency.path.misses > 16,
                    ([.[] | ., .compared | .estimate.device_ms] | . as $ms | range(3) | $ms[.] > 2 * $ms[. + 1])'
    expect '.[7, 9, 10] | .outputs == "equal", .estimate.device_ms > 1.5 * .compared.estimate.device_ms'
    expect '.[8] | .estimate.device_ms > 5 * .compared.estimate.device_ms'
    expect '.[10].compared.estimate.bound == "global"'
    expect '.[2] | .counts.flops == .compared.counts.flops, .warp.efficiency < 0.52, .compared.warp.efficiency == 1'
    expect '.[3] | .counts.bytes.global_read == 16 * .compared.counts.bytes.global_read'
    expect '.[4] | [., .compared] | map(.estimate | .terms.transfer.ms / .device_ms) | .[0] > 100, .[1] < 5'
}

@test "the estimate's amounts and rates are those of a profile with round numbers" {
    cat >k.cl <<'END'
__kernel void k(__global const float *in, __global float *out)
{
    out[get_global_id(0)] = in[get_local_id(0) % 32];
}
END
    cat >round.json <<'END'
{"device_profile": 1, "peak": {"float_gflops": 6400}, "fitted": {"issue_share": 0.5},
 "architecture": {"shared_cache_bytes": 2000, "local_bytes_per_unit": 10000, "reserved_local_bytes": 1000},
 "transfer_gb_s": {"host_to_device": [{"bytes": 64, "gb_s": 1}, {"bytes": 192, "gb_s": 2}],
                   "device_to_host": [{"bytes": 1024, "gb_s": 4}]}}
END
    explain k.cl -g 1024 -l 64 --model round.json
    # A multiply-add is two flops in each of 32 lanes. The 16 groups use 16 of the 132 units.
    expect_ok '.estimate.terms.compute.parts[0].per_ns * 132 / 16 - 6400 / 2 / 32 * 0.5 | fabs < 1e-9'
    expect '.warp.occupancy.groups_per_unit == 10'
    # The buffers are twice the L2 cache. Both warps of a group read the same 128 bytes.
    expect '.estimate.terms.global.parts | map({(.name): .amount}) | add ==
            {memory: (128 + 4096), "L2 cache": (16 * 128 + 4096), "L1 cache": (32 + 32)}'
    # 128 bytes go in, halfway between 64 and 96 ns; 4096 come out, at the last rate.
    expect '.estimate.terms.transfer.ms * 1e6 - (80 + 4096 / 4) | fabs < 1e-6'
}

@test "a broadcast, local atomics, lanes in pairs, single bytes and vectors of three cost what a GPU pays" {
    cat >k.cl <<'END'
__kernel void k(__global const uchar *bytes, __global const float3 *points, __global float *out)
{
    __local volatile long wide[32];
    __local volatile int word;
    uint l = get_local_id(0);
    wide[l] = l;
    atomic_xchg(&word, l);
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = word;
    sum += wide[l & ~1];
    sum += bytes[l % 5 * 32];
    sum += length(points[l]);
    out[l] = sum;
}
END
    explain k.cl -g 32 -l 32
    # Lanes in pairs are served together, and their 16 addresses span the banks twice.
    expect_ok 'def line(n): some(.lines[] | select(.line == n));
               line(6).local_store.conflicts == 0, line(7).local_atomic.conflicts == 31,
               line(9).local_load.conflicts == 0, line(10).local_load.conflicts == 1,
               line(11).global_load == {requests: 1, sectors: 5, ideal_sectors: 1},
               line(12).global_load == {requests: 1, sectors: 16, ideal_sectors: 16}'
}

@test "a division by a constant is cheap, and a load waits for a store that may alias it" {
    cat >k.cl <<'END'
__kernel void k(__global const int *in, __global int *out, int by)
{
    size_t i = get_global_id(0);
    int first = in[i];
    first /= by;
    out[i] = first;
    int second = in[i + 32];
    second /= 7;
    out[i + 32] = second;
}
END
    explain k.cl -g 32 -l 32 --arg by=3
    expect_ok '[.lines[] | select(.line == 5 or .line == 8).instructions] == [16, 4],
               .estimate.terms.latency.path.misses == 2'
}

@test "the lesson on debugging leads from the fault to the mistake" {
    local launch=(-g 64 --arg n=64 --size in=64 -d cpu)
    run -1 oclude check "$SAMPLES/lessons/debugging.cl" "${launch[@]}"
    contains "$output" 'debugging.cl:7: reads in[64]'
    run -1 oclude trace "$SAMPLES/lessons/debugging.cl" "${launch[@]}"
    contains "$output" 'right = 64'
}
