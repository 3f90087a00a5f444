#!/usr/bin/env bats
# The cache: whatever state it is in, it costs time and changes no result.
load helpers

# Its search has choices to make, so every kind of entry matters.
SPMV=("$SAMPLES/spmv.cl" -i)

figures() {
    jq -c '[.status, (.counts | del(.device_ms)), .args, .repeat, .checks, .warnings]' "$@"
}

# Fills the cache, and notes the right result.
run_alone() {
    profile "${SPMV[@]}"
    expect_ok '.cached == false'
    right=$(figures <<<"$output")
}

# expect_right [COMMAND...]: so is that of another run, which the command may start.
expect_right() {
    run --separate-stderr "$@" oclude "${SPMV[@]}" -d cpu --format json
    expect_ok
    [ "$(figures <<<"$output")" = "$right" ]
}

# Runs a command as one who must keep to the files' permissions, which root need not.
unprivileged() {
    [ "$(id -u)" -ne 0 ] || set -- setpriv --bounding-set=-dac_override "$@"
    "$@"
}

setup_file() {
    cc -shared -fPIC -D_GNU_SOURCE "$KERNELS/full_disk.c" -o "$BATS_FILE_TMPDIR/full.so"
}

# with_full FOLDER COMMAND...: for the command, that folder's disk is full.
with_full() {
    mkdir -p "$1"
    FULL_FOLDER=$(realpath "$1") LD_PRELOAD=$BATS_FILE_TMPDIR/full.so "${@:2}"
}

teardown() {
    chmod -R u+w "$BATS_TEST_TMPDIR"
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

@test "damaged entries are made again" {
    run_alone
    local entries=(cache/oclude/v1/*) entry
    # The source, the kernel and the search; and for the checks the source, the proofs and the verdicts.
    [ ${#entries[@]} -eq 6 ]
    flip() { sed -i 's/"n_counters":./&1/; s/"float\*"/"short*"/; s/"fuel":./&1/; s/"races":./&1/; s/"cell_bytes":./&1/' "$1"; }
    cut_short() { truncate -s -1 "$1"; }
    empty() { : >"$1"; }
    garble() { head -c 999 "$BUILD/oclude" >"$1"; }
    for damage in flip cut_short empty garble; do
        for entry in "${entries[@]}"; do
            cp "$entry" sound
            $damage "$entry"
            run -1 cmp "$entry" sound
        done
        expect_right
        expect '.cached == false'
    done
    expect_right
    expect .cached
}

@test "an entry under another's name is not believed" {
    local kernel='__kernel void k(__global int *a, int n) { for (int i = 0; i < N; i++) a[i] = n; }'
    profile_source -i -g 1 -O0 -DN=3 --arg n=3 <<<"$kernel"
    mv cache/oclude/v1 three
    profile k.cl -i -g 1 -O0 -DN=5 --arg n=5
    for kind in bitcode n_counters fuel; do
        cp "$(grep -l "\"$kind\":" three/*)" "$(grep -l "\"$kind\":" cache/oclude/v1/*)"
    done
    profile k.cl -i -g 1 -O0 -DN=5 --arg n=5
    expect_ok '.cached == false, count("store global") == 5, arg("n").value == 5'
}

@test "a folder or a pipe in place of an entry, or a file in place of the cache, does no harm" {
    run_alone
    local entries=(cache/oclude/v1/*)
    rm "${entries[@]}"
    mkdir "${entries[@]:1}"
    mkfifo "${entries[0]}"
    expect_right timeout 120
    oclude --clear-cache
    rmdir cache/oclude/v1
    touch cache/oclude/v1
    expect_right
}

@test "a read-only cache serves what it has, and does without the rest" {
    run_alone
    chmod -R a-w cache tmp
    run -1 unprivileged touch cache/oclude/v1/new
    expect_right unprivileged
    expect .cached
    XDG_CACHE_HOME=$PWD/cache/new expect_right unprivileged
    [ ! -e cache/new ]
}

@test "a full cache and a full TMPDIR do no harm" {
    run_alone
    rm -r cache
    TMPDIR=$PWD/cache expect_right with_full cache
    [ -z "$(find cache -type f -size +0)" ]
}

@test "a damaged cache of PoCL's is not the kernel's fault" {
    unset POCL_CACHE_DIR
    local command=("$SAMPLES/vecadd.cl" -g 64 -l 64 -i)
    profile "${command[@]}"
    expect_ok
    truncate -s 1000 cache/pocl/kcache/*/*/*/*/*.so
    profile "${command[@]}"
    expect_ok 'count("fadd") == 64'
    truncate -s 0 cache/pocl/kcache/*/*/program.bc
    profile "${command[@]}"
    expect_ok 'count("fadd") == 64'
    [ -z "$(find tmp -name 'oclude-pocl-*')" ]
}

@test "PoCL does without a full cache, and with no room anywhere the message says so" {
    local command=(oclude "$SAMPLES/vecadd.cl" -g 64 -l 64 -d cpu --format json)
    unset POCL_CACHE_DIR
    run --separate-stderr with_full cache "${command[@]}" -i
    expect_ok 'count("fadd") == 64'
    TMPDIR=$PWD/cache run --separate-stderr with_full cache "${command[@]}"
    expect_failure input-error "needs room in $PWD/cache"
    TMPDIR=$PWD/cache run --separate-stderr with_full cache oclude tune "${command[@]:1}" --param N=1
    expect_failure input-error "needs room in $PWD/cache"
    rm -r cache/*
    chmod a-w cache tmp
    run --separate-stderr unprivileged "${command[@]}"
    expect_failure input-error "can write neither" TMPDIR
}

@test "an entry past the limit on file sizes is left out" {
    run -0 oclude inspect "$SAMPLES/spmv.cl" --format json
    local counts=$output largest
    largest=$(stat -c %s cache/oclude/v1/* | sort -n | tail -1)
    rm -r cache
    run -0 prlimit --fsize=$((largest - 1)) oclude inspect "$SAMPLES/spmv.cl" --format json
    [ "$output" = "$counts" ]
    [ -z "$(find cache -size "${largest}c" -type f)" ]
}

@test "the cache keeps to its size, and can be cleared" {
    for n in $(seq 12); do
        OCLUDE_CACHE_MB=0.05 oclude inspect "$SAMPLES/vecadd.cl" -DN="$n" >/dev/null
    done
    local bytes
    bytes=$(cat cache/oclude/*/* | wc -c)
    [ "$bytes" -gt 20000 ]
    [ "$bytes" -le 52429 ]
    mkdir cache/oclude/tuning
    echo unfinished >cache/oclude/tuning/h1.jsonl
    oclude --clear-cache
    [ -z "$(find cache/oclude -type f)" ]
}

@test "eight commands at once on one cold cache agree with a lone one, though some clear it" {
    run_alone
    rm -r cache
    local pids=() options
    for n in $(seq 8); do
        options=()
        [ $((n % 3)) -ne 0 ] || options=(--clear-cache)
        oclude "${SPMV[@]}" "${options[@]}" -d cpu -x 120 --format json >"$n.json" &
        pids+=($!)
    done
    while kill -0 "${pids[7]}" 2>/dev/null; do
        oclude --clear-cache
        sleep 0.3
    done
    for pid in "${pids[@]}"; do
        wait "$pid"
    done
    [ "$(figures ./?.json | uniq -c | sed 's/^ *//')" = "8 $right" ]
}

@test "a damaged measurement of an unfinished tuning run is taken again" {
    local command=(tune "$KERNELS/tuning.cl" -k twice -g 1000 --arg n=1000 --param block_size_x=64
        --param "VARIANT=1,2")
    profile "${command[@]}" -o nowhere/t4.json
    # The wrong variant would now be the best, beyond any doubt.
    sed -i 's/"status": "wrong-output"/"status": "ok", "final": true, "time_ms": {"median": 0}/' cache/oclude/tuning/*
    grep -q '"median": 0}' cache/oclude/tuning/*
    profile "${command[@]}"
    expect_ok '.earlier_results == 1, .best.configuration.VARIANT == 1, .best.seal == null,
               .results[1].status == "wrong-output"'
}

@test "a remembered search takes one probe, and then the launch that counts" {
    local command=("$SAMPLES/vecadd.cl" -g 4096 -i)
    profile "${command[@]}"
    G_MESSAGES_DEBUG=all oclude "${command[@]}" >log 2>&1
    [ "$(grep -c 'launch of .*: 0 faults' log)" = 2 ]
}
