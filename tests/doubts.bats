#!/usr/bin/env bats
# The search prefers a launch that means something, and says so when it cannot.
load helpers

profile_case() {
    cp "$CASES/doubts/$1" .
    profile "$@" -i
}

# Profiles the kernel `k` with these parameters, and the body on the standard input from line 3 on.
profile_body() {
    local parameters=$1
    shift
    printf 'kernel void k(%s) {\n    int i = get_global_id(0);\n%s\n}\n' "$parameters" "$(cat)" >k.cl
    profile k.cl -i "$@"
}

expect_repaired() {
    expect_ok ".checks.races == \"none\", .launch.avoided_race, $1"
}

expect_no_doubts() {
    expect_ok '.launch | has("doubts") | not'
}

# expect_doubt TEXT...: there is one doubt, and it holds every TEXT.
expect_doubt() {
    expect_ok '.launch.doubts | length == 1'
    contains "$(jq -r '.launch.doubts[0]' <<<"$output")" "$@"
}

expect_still_racing() {
    expect_ok '.checks.races == "found", (.launch | has("avoided_race") | not)'
    expect_doubt "k.cl:$1: the search found no launch without a race"
}

@test "a pitch is as wide as its rows, at every size" {
    profile_case narrow_pitch.cl -g 64x64 -l 8x8
    expect_repaired 'arg("dst_pitch").value == 256, arg("src_pitch").value == 64, .counts.work_items.wrote == 4096'
    expect_no_doubts
    profile_case narrow_pitch.cl -g 200x200 -l 8x8
    expect_repaired 'arg("dst_pitch").value == 800, (has("warnings") | not)'
    profile_case narrow_pitch.cl -g 64x64 -l 8x8 --arg dst_pitch=64
    expect_ok '.checks.races == "found", arg("dst_pitch").value == 64'
}

@test "check says when it has stepped around a race" {
    profile check "$CASES/doubts/narrow_pitch.cl" -g 64x64 -l 8x8
    expect_repaired 'any(.warnings[]; contains("had a data race, so it checked others"))'
    profile check "$CASES/doubts/narrow_pitch.cl" -g 64x64 -l 8x8 --arg dst_pitch=256
    expect_ok 'has("warnings") | not'
}

@test "the pitches of rows and of slices widen together" {
    profile_body 'global int *out, int slice, int row' -g 16x16x16 -l 4x4x4 <<'END'
    int at = get_global_id(2) * slice + get_global_id(1) * row + 32 * i;
    out[at] = i;
END
    expect_repaired 'arg("row").value == 512, arg("slice").value == 8192'
}

@test "rows do not overlap, even if all get the same value" {
    profile_body 'global int *out, int step' -g 256 -l 64 <<<'out[i * step] = out[i * step + 2] = 7;'
    expect_ok '.checks.races == "none", arg("step").value == 3'
}

@test "an offset keeps what is written apart from what is read" {
    profile_body 'global int *a, int to' -g 256 -l 64 <<<'a[to + i] = a[i] + a[i + 1];'
    expect_repaired 'arg("to").value == 512'
}

@test "indices that are written through occur once each" {
    profile_case scatter.cl -g 256 -l 64
    expect_repaired 'arg("to").contents == "permutation:256", arg("out").elements == 256'
    expect_no_doubts
    mapfile -t repeat < <(jq -r '.repeat[]' <<<"$output")
    profile_case scatter.cl "${repeat[@]}"
    expect_ok '.checks.races == "none"'
}

@test "a permutation holds each index once, and keeps its contents when the buffer grows" {
    profile_case scatter.cl -g 256 -l 64 --arg to=permutation --size to=300 --save whole
    expect_ok 'arg("to").contents == "permutation:300"'
    profile_case scatter.cl -g 256 -l 64 --arg to=permutation:300 --size to=900 --save longer
    python -c '
import numpy
whole, longer = numpy.load("whole/in/to.npy"), numpy.load("longer/in/to.npy")
assert sorted(whole) == list(range(300)) and sorted(longer) == list(range(900))
assert (longer[:300] == whole).all() and abs(numpy.corrcoef(whole, range(300))[0, 1]) < 0.3'
    profile_case scatter.cl -g 256 -l 64 --arg to=permutation:0
    expect '.status == "input-error"'
}

@test "a sum through indices is doubted, and a histogram keeps its race" {
    local parameters='global int *out, global const int *to, global const int *in'
    profile_body "$parameters" -g 256 -l 64 <<<'out[to[i]] += in[i];'
    expect_doubt "k.cl:3: work-items race on 'out' with the first choice for 'to'"
    profile_body "$parameters" -g 256 -l 64 <<<'out[to[i]]++;'
    expect_still_racing 3
}

@test "a kernel that asks for no group gets one, unless the user has said how many work-items" {
    echo 'kernel void k(global int *a) { a[get_local_id(0)] += 1; }' >k.cl
    profile k.cl -i -l 64
    expect_repaired '.launch.global == [64]'
    expect_doubt "k.cl:1: work-items race on 'a' with the first choice, -g 4096 -l 64"
    profile k.cl -i -l 64 -n 256
    expect_ok '.checks.races == "found", .launch.global == [256]'
    profile k.cl -i -l 64 -g 256
    expect_ok '.checks.races == "found", .launch.global == [256]'
}

@test "a kernel that asks for no id gets one work-item" {
    profile_source -i <<<'kernel void k(global int *a, int n) { for (int k = 1; k < n; k++) a[0] += a[k]; }'
    expect_repaired '.launch.global == [1], arg("n").value == 1024'
    expect_doubt "so the search took -g 1 -l 1"
    profile_source -i <<<'kernel void k(global int *a, local int *own) { *own = 1; *a = atomic_inc(own); }'
    expect_repaired '.launch.global == [1]'
}

@test "a group fits the tile that the kernel has in mind" {
    profile_body 'global int *out' -g 1024 <<<'out[get_group_id(0) * 64 + get_local_id(0)] = i;'
    expect_repaired '.launch.local == [64], .launch.global == [1024]'
    expect_doubt "k.cl:3: work-items race on 'out' with the first choice, -g 1024 -l 256"
    profile_body 'global int *out, local int *column' -g 64x64 <<'END'
    column[get_local_id(1)] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(1) * 64 + i] = column[0];
END
    expect_repaired '.launch.local == [1, 64]'
}

@test "a race is not avoided by doing less" {
    profile_body 'global int *total, global int *out, int n' -g 256 -l 64 <<'END'
    out[i] = i;
    if (i < n) total[n] += i;
END
    expect_still_racing 4
    profile_body 'global int *out, int flag' -g 256 -l 64 <<'END'
    out[i + flag] = i;
    if (flag < 4) out[flag] += i;
END
    expect_still_racing 3
}

@test "a missing barrier is not hidden in a tiny group" {
    profile_body 'global int *out, local int *tile' -g 64 <<'END'
    tile[get_local_id(0)] = i;
    out[i] = tile[get_local_size(0) - 1 - get_local_id(0)];
END
    expect_still_racing 3
    expect '.launch.local == [64]'
}

@test "a width is not zero where a positive one is valid, and an offset may be" {
    profile_body 'global const int *in, global int *out, int width, int first' -g 256 -l 64 \
        <<<'out[first + i] = in[i] - in[i + width];'
    expect_ok 'arg("width").value > 0, arg("first").value == 0'
    expect_no_doubts
}

@test "a launch that is valid only with a zero is doubted, also from the cache" {
    for _ in searched recalled; do
        profile_case zero_width.cl -g 256 -l 64
        expect_doubt "zero_width.cl:4: the launch is valid only with width=0" "reads in[-1]"
    done
    profile_case zero_width.cl -g 256 -l 64 --arg width=0
    expect_no_doubts
}

@test "so is one that is valid only with a flag that is off, or a count of one" {
    local parameters='global const int *in, global int *out, int n'
    profile_body "$parameters" -g 256 -l 64 <<<'out[i] = in[i]; if (n) out[i] += in[i - 1];'
    expect_doubt "k.cl:3: the launch is valid only with n=0"
    profile_body "$parameters" -g 256 -l 64 <<<'for (int k = 0; k < n; k++) out[i] += in[i - k];'
    expect_doubt "k.cl:3: the launch is valid only with n=1"
}

@test "a buffer that grew for the padding is doubted" {
    profile_case one_too_many.cl -g 1000 -l 64 --pad --arg n=1000
    expect_doubt "one_too_many.cl:4: the launch is valid only because" "past 1000 elements" "[1023]"
    profile_case one_too_many.cl -g 1024 -l 64 --pad --arg n=1000
    expect_no_doubts
    profile_body 'global const int *in, global int *out, int n' -g 1000 -l 64 --pad --arg n=1000 <<'END'
    int x = in[i];
    out[min(i, n - 1)] = i < n ? x : 0;
END
    expect_ok 'any(.launch.doubts[]; startswith("k.cl:3: the launch is valid only because"))'
    profile_body 'global int *out, int w' -g 100x100 -l 16x16 --pad --arg w=100 <<<'out[get_global_id(1) * w + i] = 1;'
    expect_doubt "k.cl:3: the launch is valid only because 'out' grew" "out[11211]"
}

@test "a buffer that grew for <= is doubted, and its outputs are whole" {
    local parameters='global const int *in, global int *out, int n'
    profile_body "$parameters" -g 1024 -l 64 --arg n=1000 --arg in=7 --save saved <<<'if (i <= n) out[i] = in[i];'
    expect_doubt "k.cl:3: the launch is valid only because" "[1000]" "runs 1001 times where n is 1000"
    python -c 'import numpy; assert (numpy.load("saved/out/out.npy")[:1001] == 7).all()'
    profile_body "$parameters" -g 256 -l 64 <<<'for (int k = 0; k <= n; k++) out[i] ^= in[k];'
    expect_doubt "'in' grew past 256 elements"
}

@test "a halo, a stride and row offsets are not doubted" {
    profile_body 'global const int *in, global const int *wide, global const int *rows, global int *out, int n' \
        -g 1000 -l 64 --pad --arg n=1000 <<<'if (i < n) out[i] = in[i + 1] + wide[2 * i + 1] + rows[i + 1] - rows[i];'
    expect_no_doubts
    profile k.cl -i -g 1023 -l 64 --pad --arg n=1023
    expect_no_doubts
}
