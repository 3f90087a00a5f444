#!/usr/bin/env bats
# The features of a dataset, against values worked out from three small kernels.
load helpers

# Four groups of 16. At -O2 a work-item of mirror runs 6 instructions, the barrier and 8 more; one
# of odd runs 5, or 12 if its id is odd; one of shrink runs 8.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >k.cl <<'EOF'
__kernel void mirror(__global const float *in, __global float *out)
{
    __local float tile[16];
    size_t l = get_local_id(0), i = get_global_id(0);
    tile[l] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[15 - l] + in[0];
}
__kernel void odd(__global const float4 *in, __global float4 *out)
{
    size_t i = get_global_id(0);
    if (i & 1)
        out[i] = in[2 * i] * 3;
}
__kernel void shrink(__read_only image2d_t in, __write_only image2d_t out)
{
    int x = get_global_id(0);
    write_imagef(out, (int2)(x, 0), read_imagef(in, (int2)(x / 2, 0)));
}
EOF
    printf '%s\n' file,kernel,arguments k.cl,mirror, k.cl,odd, \
        'k.cl,shrink,--size in=32x1 --size out=64x1' >list.csv
    POCL_CACHE_DIR=${OCLUDE_POCL_CACHE:-$BUILD/pocl-cache} XDG_CACHE_HOME=$PWD/cache TMPDIR=$PWD \
        oclude batch list.csv -g 64 -l 16 -i -d cpu --features all -o rows.jsonl
}

row() {
    output=$(jq "select(.kernel == \"$1\")" "$BATS_FILE_TMPDIR/rows.jsonl")
}

# has PATH OBJECT [TOLERANCE]: each of the object's numbers is at that path. `entropy` takes pairs
# of a number of addresses and the accesses to each.
has() {
    expect "def entropy: (map(.[0] * .[1]) | add) as \$n
                | map(-.[0] * .[1] / \$n * (.[1] / \$n | log2)) | add;
            $1 as \$found | some($2 | to_entries[])
            | (\$found[.key] - .value | fabs) <= ${3:-1e-9} * (1 + (.value | fabs))
              or error(\"expected \(.), in \(\$found)\")"
}

@test "static counts take each instruction once, and dynamic counts each execution" {
    row odd
    expect '.static_total == 12 and .static_counts == {call: 1, "and": 1, icmp: 1, br: 2, shl: 1,
        getelementptr: 2, "load global": 1, fmul: 1, "store global": 1, ret: 1}'
    expect '.counts.total == 32 * 5 + 32 * 12 and count("br") == 96 and count("fmul") == 32'
}

@test "arithmetic intensity is flops per byte of global memory" {
    row mirror
    has .counts.bytes '{global_read: 512, global_written: 256, local_read: 256, local_written: 256}'
    has .features '{arithmetic_intensity: (1 / 12)}'
    row odd
    has .features '{arithmetic_intensity: (4 / 32)}'
    row shrink
    has .features '{arithmetic_intensity: 0}'
}

@test "Grewe's features" {
    # in[0] is not coalesced, nor in[2 * i], nor the pixel at x / 2.
    row mirror
    has .features.grewe '{comp: 2, mem: 3, localmem: 2, coalesced: 2, transfer: 512, wgsize: 16,
        f1: (512 / 5), f2: (2 / 3), f3: (2 / 3 * 16), f4: (2 / 3)}'
    row odd
    has .features.grewe '{comp: 3, mem: 2, localmem: 0, coalesced: 1, transfer: ((127 + 64) * 16),
        f1: (191 * 16 / 5), f2: 0.5, f3: 0, f4: 1.5}'
    row shrink
    has .features.grewe '{comp: 1, mem: 2, coalesced: 1, transfer: (96 * 16)}'
}

@test "Grewe's comp counts no conversion, whatever the type of an index" {
    for type in int uint size_t; do
        echo "kernel void by_$type(global float *a, global float *b) { $type i = get_global_id(0); b[i] = a[i] * a[3 * i]; }"
    done >k.cl
    echo 'kernel void real_shifts(global long *a) { a[0] = a[1] >> 32, a[4] = a[2] << 32; }' >>k.cl
    for level in -O0 -O2; do
        run -0 --separate-stderr oclude batch k.cl -g 1 -i -d cpu $level
        output=$(jq -s 'map(.features.grewe.comp)' <<<"$output")
        expect '. == [2, 2, 2, 2]'
    done
}

@test "AIWC's features of a kernel with a barrier and local memory" {
    row mirror
    expect '.features.aiwc | del(.sampled, .traced_work_items) | length == 28'
    # Of 15 instructions, 4 + 3 + 3 + 2 + 1 + 1 are the first to reach 90%.
    has .features.aiwc '{opcode: 6, total_instruction_count: 960, work_items: 64,
        total_barriers_hit: 64, min_itb: 6, max_itb: 8, median_itb: 7, min_ipt: 15, max_ipt: 15,
        median_ipt: 15, max_simd_width: 1, mean_simd_width: 1, sd_simd_width: 0,
        total_unique_branch_instructions: 0, branch_instructions_90: 0, yokota_branch_entropy: 0,
        average_linear_branch_entropy: 0}'
    # 320 accesses: 65 to in[0], 8 to each of the tile's 16, and one to each of 127 others.
    has .features.aiwc '{total_reads: 192, total_writes: 128, unique_reads: 80, unique_writes: 80,
        unique_read_write_ratio: 1, reread_ratio: (80 / 192), rewrite_ratio: (80 / 128),
        total_memory_footprint: 144, memory_footprint_90: (17 + 288 - 65 - 128),
        global_memory_address_entropy: ([[1, 65], [16, 8], [127, 1]] | entropy)}'
    has .features.aiwc.local_memory_address_entropy '{
        "2": ([[1, 65], [16, 8], [127, 1]] | entropy), "3": ([[1, 66], [8, 16], [63, 2]] | entropy),
        "10": ([[2, 128], [1, 64]] | entropy)}'
}

@test "AIWC's features of a kernel with a branch and vectors" {
    row odd
    # The load and the product have four lanes. The branch alternates, which is one pattern of 16.
    has .features.aiwc '{opcode: 9, min_ipt: 5, max_ipt: 12, median_ipt: 8.5, median_itb: 8.5,
        max_simd_width: 4, mean_simd_width: ((480 + 64 * 4) / 544),
        sd_simd_width: (3 * (64 / 544 * 480 / 544 | sqrt)), total_barriers_hit: 0,
        total_unique_branch_instructions: 1, branch_instructions_90: 1, yokota_branch_entropy: 0.5,
        average_linear_branch_entropy: 1, total_memory_footprint: 64, memory_footprint_90: 58,
        global_memory_address_entropy: 6}'
    # Reads are 64 bytes apart, and writes 32.
    has .features.aiwc.local_memory_address_entropy '{"5": 6, "6": 5.5, "7": 4.5, "10": 1.5}'
}

@test "an image access is one pixel" {
    row shrink
    has .features.aiwc '{total_reads: 64, unique_reads: 32, total_writes: 64, unique_writes: 64,
        unique_read_write_ratio: 0.5, reread_ratio: 0.5, rewrite_ratio: 1,
        total_memory_footprint: 96, global_memory_address_entropy: ([[32, 2], [64, 1]] | entropy)}'
}

@test "the warp model's figures come with them" {
    row mirror
    # A group is half a warp: two sectors of in and one for in[0].
    has .warp.global_load '{requests: 8, sectors: 12}'
    has .warp '{efficiency: 0.5, barriers: 4}'
    expect '.warp.sampled == false and .features.aiwc.sampled == []'
    expect '.features.aiwc.traced_work_items == 64 and .estimate.device_ms > 0'
    row odd
    has .warp '{branches: 4, divergent_branches: 4}'
}

@test "in a large launch, the features from sampled work-groups are marked, and scaled up" {
    run --separate-stderr oclude batch "$BATS_FILE_TMPDIR/k.cl" -k mirror -g 1048576 -l 16 -i \
        -d cpu --features all
    expect_ok '.warp.sampled and .features.aiwc.traced_work_items < 1048576'
    expect '.features.aiwc.sampled | index("unique_reads") and index("median_itb")
        and index("yokota_branch_entropy") and (index("total_reads") | not) and length == 17'
    has .features.aiwc '{total_reads: (3 * 1048576), total_barriers_hit: 1048576, median_itb: 7}'
    has .features.aiwc '{unique_writes: (1048576 + 16), unique_reads: (1048576 + 16),
        memory_footprint_90: (1.5 * 1048576 + 16),
        global_memory_address_entropy: ([[1, 1048577], [16, 131072], [2097151, 1]] | entropy)}' 1e-4
}

@test "CSV has the same figures, and leaves those that were not asked for empty" {
    for features in basic all; do
        oclude batch "$BATS_FILE_TMPDIR/k.cl" -k odd -g 64 -l 16 -i -d cpu --features $features \
            -o $features.csv
    done
    python - "$BATS_FILE_TMPDIR/rows.jsonl" <<'EOF'
import json, math, sys
import pandas
[row] = [row for row in map(json.loads, open(sys.argv[1])) if row["kernel"] == "odd"]
basic, full = (pandas.read_csv(f"{name}.csv").iloc[0] for name in ("basic", "all"))
features = pandas.json_normalize(row["features"], sep="_").iloc[0].drop("aiwc_sampled")
assert len(features) == 1 + 10 + 27 + 10 + 1
for name, value in features.items():
    assert math.isclose(full[name], value), name
    assert math.isnan(basic[name]) if name.startswith("aiwc") else math.isclose(basic[name], value)
assert (basic["static br"], basic["br"], basic["static fadd"]) == (2, 96, 0)
assert full.warp_global_load_sectors == 32 and math.isnan(basic.warp_global_load_sectors)
EOF
}

@test "AIWC's reads and writes leave out private memory, and take in constant memory" {
    echo '__kernel void k(__constant int *in, __global int *out) { *out = *in; }' >k.cl
    run --separate-stderr oclude batch k.cl -g 4 -l 4 -O0 -i -d cpu --features all
    expect_ok 'count("load private") == 8, count("store private") == 8'
    has .features.aiwc '{total_reads: 4, total_writes: 4}'
}
