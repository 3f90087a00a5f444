#!/usr/bin/env bats
# Shared buffers, offsets and null pointers in `explain`, `trace` and the features.
load helpers

setup_file() {
    cat >"$BATS_FILE_TMPDIR/k.cl" <<'END'
kernel void twice(global const float *src, global float *dst)
{
    size_t i = get_global_id(0);
    dst[i] = 2 * src[i];
}
kernel void add(global const float *a, global const float *b, global float *sum)
{
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
kernel void clear(global float2 *unused, global float2 *dst)
{
    dst[get_global_id(0)] = 0;
}
kernel void spread(global const float *src, global float *dst)
{
    size_t i = get_global_id(0);
    dst[8 * i] = src[i];
}
kernel void optional(global const int *bias, global int *out)
{
    global const int *p = bias;
    size_t i = get_global_id(0);
    out[i] = p ? p[i] : 7;
}
kernel void grid(global int *out)
{
    size_t x = get_global_id(0), y = get_global_id(1);
    out[x == 13 && y == 22 ? 1000 : 0] = 100 * y + x;
}
END
}

# Each takes a kernel's name, and then options.
explain() {
    profile explain "$BATS_FILE_TMPDIR/k.cl" -i -g 1024 -l 64 -k "$@"
}

trace() {
    profile trace "$BATS_FILE_TMPDIR/k.cl" -k "$@"
}

features() {
    run --separate-stderr oclude batch "$BATS_FILE_TMPDIR/k.cl" -d cpu -i --features all -l 64 -k "$@"
}

EXAMPLES='def examples: [.lines[].examples // [] | .[]];'
EVENTS='def events: [.trace.steps[].events[]];'

@test "a shared buffer counts once in the footprint, as far as its arguments overlap" {
    explain twice
    expect_ok '.warp.footprint == {bytes: 8192, reuse: 1}'
    explain twice --arg dst=@src
    expect_ok '.warp.footprint == {bytes: 4096, reuse: 2}'
    expect '.warp.global_load.sectors == 128, .warp.global_store.sectors == 128'
    explain twice --arg dst=@src+256 --size src=1280
    expect_ok '.warp.footprint == {bytes: 5120, reuse: 1.6}'
    explain twice --arg dst=@src+1024 --size src=2048
    expect_ok '.warp.footprint == {bytes: 8192, reuse: 1}'
}

@test "the estimate fetches and transfers a shared buffer once" {
    # No cache holds anything, and a transfer moves 1024 bytes in a microsecond.
    jq -n '[{bytes: 1024000, gb_s: 1.024}] as $rates | {
        device_profile: 1, architecture: {shared_cache_bytes: 0},
        latency_ms: {host_to_device: 0, device_to_host: 0},
        transfer_gb_s: {host_to_device: $rates, device_to_host: $rates}}' >gpu.json
    # shellcheck disable=SC2016  # the variable is jq's
    local words='def bytes($name): .estimate.terms.global.parts[] | select(.name == $name).amount;
                 def transfer_us: .estimate.terms.transfer.ms * 1e6 | round / 1000;'
    explain add --model gpu.json
    expect_ok "$words"'bytes("memory") == 12288, bytes("L2 cache") == 12288, transfer_us == 12'
    explain add --model gpu.json --arg b=@a
    expect_ok "$words"'bytes("memory") == 8192, bytes("L2 cache") == 8192, transfer_us == 8'
    expect '.estimate.roofline.intensity == 1024 / 8192'
    # The whole buffer goes in and comes back.
    explain twice --model gpu.json --arg dst=@src+1024 --size src=2048
    expect_ok "$words"'bytes("memory") == 8192, transfer_us == 16'
}

@test "a sub-buffer's sectors lie where it starts in its buffer" {
    # A warp writes 256 bytes. 16 elements in, those straddle two sectors of 256.
    echo '{"device_profile": 1, "architecture": {"sector_bytes": 256, "line_bytes": 256}}' >gpu.json
    explain clear --model gpu.json --arg dst=@unused+32 --size unused=2048
    expect_ok '.warp.global_store == {requests: 32, sectors: 32, ideal_sectors: 32}'
    expect '.warp.footprint.bytes == 32 * 256'
    explain clear --model gpu.json --arg dst=@unused+16 --size unused=2048
    expect_ok '.warp.global_store == {requests: 32, sectors: 64, ideal_sectors: 32}'
    expect '.warp.footprint.bytes == 33 * 256'
    expect "$EXAMPLES"'(examples | map([.name, .offsets[0], .sectors])) == [["dst", 0, 2]]'
}

@test "findings, examples and steps name the argument that the kernel used" {
    explain spread --arg dst=@src+1024 --size src=9216
    expect_ok "$EXAMPLES"'(examples | map([.name, .offsets[1]])) == [["src", 4], ["dst", 32]]'
    contains "$(jq -r '.findings[0].message' <<<"$output")" "writes 32 sectors of 'dst'"
    trace twice -g 32 -l 32 --item 3 --arg src=1.5 --size src=64 --arg dst=@src+32
    expect_ok "$EVENTS"'(events | map([.name, .value]))[-2:] == [["src[3]", "1.5"], ["dst[3]", "3"]]'
}

@test "a shared buffer counts once among AIWC's addresses, and in Grewe's transfer" {
    features twice -g 1024 --arg dst=@src
    expect_ok '.features.grewe.transfer == 2 * 4096, .warp.footprint.bytes == 4096'
    expect '.features.aiwc | .total_memory_footprint == 1024, .unique_reads == 1024,
        .unique_writes == 1024, .global_memory_address_entropy == 10'
    features add -g 1024 --arg b=@a+256 --size a=1280
    expect_ok '.features.grewe.transfer == 5120 + 4096'
    expect '.features.aiwc | .total_memory_footprint == 1280 + 1024, .unique_reads == 1280,
        .reread_ratio == 1280 / 2048'
}

@test "a sample of work-groups is scaled up to no more than the shared buffer" {
    # Each traced group reads 64 elements and writes the next 64, which others read.
    features twice -g 1048576 --arg dst=@src+64 --size src=1048640
    expect_ok '.warp.sampled, .warp.footprint.bytes == 4 * 1048640'
    expect '.features.aiwc | .traced_work_items < 1048576, .total_memory_footprint == 1048640,
        .unique_writes == 1048576'
}

@test "an offset moves the addresses that warps request" {
    # 128 bytes from byte 16 on lie in five sectors.
    explain twice --offset 4
    expect_ok '.warp.global_load == {requests: 32, sectors: 160, ideal_sectors: 128}'
    expect '.warp.groups == 16, .warp.footprint.bytes == 2 * 129 * 32'
    expect "$EXAMPLES"'examples[0].offsets == [range(4; 36) * 4]'
    features twice -g 1024 --offset 4
    expect_ok '.features.aiwc | .work_items == 1024, .total_memory_footprint == 2048'
}

@test "a trace takes and shows global ids, with the offset" {
    local launch=(grid -g 8x4 -l 4x2 --size out=2000 --offset '10,20')
    trace "${launch[@]}"
    expect_ok "$EVENTS"'.trace.item == [10, 20], events[-1].value == "2010"'
    trace "${launch[@]}" --item 17,23
    expect_ok "$EVENTS"'.trace.item == [17, 23], events[-1].value == "2317"'
    trace "${launch[@]}" --item 15
    expect_ok '.trace.item == [15, 20]'
    for item in 9,20 18,20 10,19 10,24; do
        trace "${launch[@]}" --item "$item"
        expect_failure input-error "ids start at 10,20"
    done
}

@test "the work-item that faults is found by its global id" {
    local launch=(grid -g 8x4 -l 4x2 --size out=1 --offset '10,20')
    trace "${launch[@]}"
    expect "$EVENTS"'.status == "out-of-bounds", .trace.item == [13, 22],
        (events[-1] | .name == "out[1000]", .out_of_bounds)'
    trace "${launch[@]}" --item 10,21
    expect '.trace.item == [10, 21], .trace.faulty_item == [13, 22]'
}

@test "a null pointer has no bytes" {
    explain optional --arg bias=NULL
    expect_ok '.warp.global_load.requests == 0, .warp.footprint == {bytes: 4096, reuse: 1}'
    expect '.estimate.terms.transfer.arithmetic | startswith("0 ")'
    features optional -g 1024 --arg bias=NULL
    expect_ok '.features.grewe.transfer == 4096'
    expect '.features.aiwc | .unique_reads == 0, .total_memory_footprint == 1024'
}

@test "a trace shows a null pointer as NULL, and ends where the kernel goes through it" {
    trace optional -g 4 -l 4 --arg bias=NULL --item 2
    expect_ok "$EVENTS"'(events[] | select(.name == "p").value) == "NULL",
        (events[-1] | .name == "out[2]", .value == "7")'
    trace twice -g 4 -l 4 --arg src=NULL --item 2
    expect "$EVENTS"'.status == "out-of-bounds",
        (events[-1] | .kind == "load", .name == "src[2]", .out_of_bounds, .value == null)'
    contains "$(jq -r .trace.fault.message <<<"$output")" "'src'" NULL
}
