#!/usr/bin/env bats
# oclude compare: two versions on the same inputs.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

VERSIONS=$KERNELS/versions.cl

compare() {
    XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache profile compare "$@"
}

# pair ONE,OTHER OPTION...
pair() {
    compare "$VERSIONS" -g 256 -i -k "$@"
}

@test "both versions get the same arguments, and their outputs are compared" {
    pair looped,bounded --arg n=256
    expect_ok '.outputs == "equal", .a.repeat == .b.repeat, .timing == null,
        .ratios["counts.flops"] == 1, (.ratios["counts.total"] * .a.counts.total | round) == .b.counts.total'
    pair looped,bounded
    expect '(.a | arg("n").value) == (.b | arg("n").value)'
    pair looped,wrong --arg n=2
    expect_failure wrong-output 'out[0] is -2, and the first version got 1' 'rounding: 256'
    pair scale,divided --arg by=3
    expect_ok '.outputs == "close", .differing > 0'
}

@test "arguments go by name or by position, in any order and width" {
    pair scale,renamed
    expect_ok '.outputs == "equal"'
    pair scale,reordered --b '-g 64'
    expect_ok '.outputs == "equal", .b.launch.global == [64], .ratios["counts.bytes.global_read"] == 1'
    [ -z "$(find "$TMPDIR" -name 'oclude-compare-*')" ]
    compare "$SAMPLES/vecadd.cl" "$SAMPLES/vecadd.cu" -g 256 -i
    expect_ok '.outputs == "equal", .b.language == "cuda"'
}

@test "B may have groups of its own, but no larger buffers" {
    pair scale,staged
    expect_ok '.outputs == "equal", .a.launch.local[0] > 8, .b.launch.local[0] <= 8'
    pair scale,staged -l 64
    expect_failure out-of-bounds 'in B: ' tile
    pair scale,overrunning
    expect_failure out-of-bounds 'in B: ' 'in[256]'
}

@test "--outputs chooses the buffers, and other inputs give no verdict" {
    pair scale,scribbling --arg by=2
    expect_failure wrong-output 'in[0]'
    pair scale,scribbling --arg by=2 --outputs out
    expect_ok '.outputs == "equal"'
    pair looped,wrong --outputs none
    expect_ok '.outputs == null, .warnings == null'
    pair scale --arg by=2 --b '--arg by=3'
    expect_ok '.outputs == null, (.not_compared | contains("different values of \u0027by\u0027"))'
    pair scale,renamed --outputs misspelt
    expect_failure input-error '--outputs misspelt'
}

@test "a limit fails past its percentage, and a key that means nothing is an error" {
    local doubled=(looped --arg n=8 --b '--arg n=16')
    pair "${doubled[@]}" --limit counts.flops=100
    expect_ok '.ratios["counts.flops"] == 2, .limits == [{key: "counts.flops", percent: 100, exceeded: false}]'
    pair "${doubled[@]}" --limit counts.flops=99% --limit warp.global_store.sectors=0
    expect_failure regression 'counts.flops has changed by +100%, and its limit is +99%'
    expect '[.limits[].exceeded] == [true, false]'
    pair scale,divided --limit counts.instructions.fdiv=1000
    expect_failure regression 'risen from zero'
    for key in counts.flop counts.bytes time_ms.device.median; do
        pair scale,renamed --limit "$key=5"
        expect_failure input-error "--limit $key cannot be held"
    done
}

@test "the sign test tells a kernel with a thousand times the work" {
    compare "$VERSIONS" -k looped -g 1024 --arg n=4 --b '--arg n=4000' --limit time_ms.device.median=50
    expect_failure regression time_ms.device.median
    expect '.timing | .significant, .pairs >= 8, .p < 0.01, .p >= pow(2; 1 - .pairs) * 0.999'
}

@test "a stored result gives B its kernel and its launch" {
    oclude explain "$VERSIONS" -k looped -g 128 -l 32 --arg n=5 --seed 3 -i -d cpu --format json >old.json
    compare old.json "$VERSIONS" --limit estimate.device_ms=0
    expect_ok '.b.repeat == .a.repeat, all(.ratios[]; . == 1), .outputs == null, .timing == null'
    sed 's/sum += sqrt((float)i)/& + sqrt(i + 1.0f)/' "$VERSIONS" >new.cl
    compare old.json new.cl -i --limit counts.flops=10
    expect_failure regression counts.flops
    jq 'del(.warp, .estimate)' old.json >counts.json
    compare counts.json "$VERSIONS" -i --limit estimate.device_ms=0
    expect_failure input-error 'oclude explain stores'
    echo '{"schema": 1}' >empty.json
    compare empty.json "$VERSIONS"
    expect_failure input-error 'empty.json holds no counts'
}

@test "a file beside a recording is an edit of its kernel" {
    oclude record -o run -- /usr/bin/python3 "$SAMPLES/host.py" >/dev/null
    oclude inspect run -k sum_rows --emit preprocessed >same.cl
    compare run same.cl -k sum_rows -i -x 120
    expect_ok '.outputs == "equal", .b.replay.edited == "same.cl", .ratios["counts.total"] == 1'
}

@test "text and Markdown show the change, and a file's name stays text" {
    cp "$VERSIONS" '<b>|@all.cl'
    local words=(compare '<b>|@all.cl' -k looped -g 256 -i -d cpu --arg n=8 --b '--arg n=16' --limit counts.flops=5)
    run -1 --separate-stderr oclude "${words[@]}"
    grep -E 'counts.flops +counted +4,096 +8,192 +2.0 times, OVER the limit of \+5%' <<<"$output"
    run -1 --separate-stderr oclude "${words[@]}" --format markdown
    contains "$output" '### oclude compare: regression' '| counts.flops | counted | 4,096 | 8,192 |' \
        '&#60;b&#62;&#124;&#64;all.cl'
}

@test "wrong usage says what is missing" {
    for words in 'a.cl' 'a.cl b.cl c.cl' 'a.cl b.json' 'a.cl - ' 'a.cl b.cl --limit total' 'a.cl --b c.cl'; do
        # shellcheck disable=SC2086
        run -2 oclude compare $words
    done
}

@test "explain --compare lends its arguments, and reports the outputs without failing" {
    profile explain "$VERSIONS" -k looped -g 256 -i --compare wrong
    expect_ok '.outputs == "differ", arg("n").value == (.compared | arg("n").value)'
    profile explain "$SAMPLES/vecadd.cl" -g 256 -i --compare '-g 512'
    expect_ok '.outputs == null, (.compared | arg("n").value == 512)'
}

@test "Python returns a verdict, and raises where a version cannot run" {
    PYTHONPATH=$ROOT/python python - "$VERSIONS" <<'END'
import sys, oclude
same = dict(global_size=256, times=False, device="cpu")
change = oclude.compare(sys.argv[1], kernel=("scale", "divided"), limits={"counts.flops": 0}, **same)
assert not change and change.status == "regression" and change.ratios["counts.flops"] == 2, change
text = "kernel void k(global int *a) { a[get_global_id(0)] = %s; }"
assert oclude.compare(text % 2, text % "1 + 1", **same).outputs == "equal"
try:
    oclude.compare(text % 2, text % "missing", **same)
    sys.exit("no error")
except oclude.Error as error:
    assert error.status == "compile-error"
END
}

@test "a version that PoCL compiles wrongly is not blamed" {
    local launch=("$SAMPLES/ladders/tree.cl" -g 2048 -l 256 --arg in=ones --arg out=zeros -i)
    compare "${launch[@]}" -k by_remainder,first_lanes
    expect_ok '.outputs == "equal", (.warnings[] | contains("compile some barriers wrongly"))'
}
