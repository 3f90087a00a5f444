#!/usr/bin/env bats
# Launches with a global offset, a NULL pointer, or two arguments in one buffer.
# shellcheck disable=SC2154  # bats sets $stderr

load helpers

LAUNCH=$CASES/launch
STENCIL=("$LAUNCH/global_offset.cl" -l 64)
OPTIONAL=("$LAUNCH/null_buffer.cl" -l 64)
IN_PLACE=("$LAUNCH/same_buffer.cl" -l 64)
MORE=("$LAUNCH/kernels.cl" -i -k)

# holds FILE ARRAY: the .npy file has exactly these numbers, which NumPy's names may spell.
holds() {
    python -c "from numpy import *
from numpy.testing import assert_array_equal
assert_array_equal(load('$1').ravel(), ravel($2))"
}

# The last result's `repeat` gives the same launch, counts and files as it saved in `saved`.
repeats() {
    local same='[.launch.global, .launch.local, .launch.offset, .repeat, .counts.instructions,
        (.args | map(del(.source)))]' first options
    first=$(part_of_output "$same")
    mapfile -t options < <(jq -r '.repeat[]' <<<"$output")
    profile "$@" "${options[@]}" --save again
    expect_ok "$same == $first"
    diff -r saved again
}

@test "every row of the table of launches holds" {
    table_holds "$LAUNCH" 6
}

@test "an offset moves the global ids in each dimension, and a missing one is zero" {
    profile "${MORE[@]}" ids -g 4x2x2 -l 2x2x1 --offset 5,7,11 --save saved
    expect_ok '.launch.offset == [5, 7, 11], arg("out").elements == 16, count("store global") == 16'
    holds saved/out/out.npy '[[[z*10000 + y*100 + x for x in range(5, 9)] for y in (7, 8)] for z in (11, 12)]'
    repeats "${MORE[@]}" ids
    profile "${MORE[@]}" ids -g 4x2 -l 2x2 --offset 3 --save flat
    expect_ok '.launch.offset == [3, 0]'
    holds flat/out/out.npy '[3, 4, 5, 6, 103, 104, 105, 106]'
    profile "${MORE[@]}" ids -g 4x2 -l 2x2 --offset 2147483647,0
    expect_ok '.launch.offset == [2147483647, 0], arg("out").elements == 8'
    profile "${IN_PLACE[@]}" -g 256 -i --offset 0
    expect_ok '(.launch | has("offset") | not), (.repeat | index("--offset") | not)'
}

@test "the hint names the least offset of each dimension, and following it gives a valid launch" {
    profile "${MORE[@]}" halo -g 16x16 -l 8x8
    expect_failure out-of-bounds "--offset 3,2,"
    profile "${MORE[@]}" halo -g 16x16 -l 8x8 --offset 5,1
    expect_failure out-of-bounds "--offset 5,2,"
    profile "${MORE[@]}" halo -g 16x16 -l 8x8 --offset 3,2 --arg columns=iota --arg rows=iota:100 --save saved
    expect_ok 'count("load global") == 512, arg("columns").elements == 16, arg("rows").elements == 16,
        arg("out").elements == 17 * 128 + 19'
    holds saved/out/out.npy 'pad(add.outer(100 * arange(16), arange(16)), [(2, 0), (3, 109)]).ravel()[:2195]'
}

@test "there is no hint where no offset helps" {
    profile "${MORE[@]}" mistaken -g 256 -l 64
    expect_failure out-of-bounds "in[-1]"
    [[ $output != *--offset* ]]
    # From 1 on, the last work-item would read in[257], or write out[256].
    for size in in=257 out=256; do
        profile "${STENCIL[@]}" -g 256 -i --size $size
        expect_failure out-of-bounds
        [[ $output != *--offset* ]]
    done
    profile "${STENCIL[@]}" -g 256 -i --size in=258 --size out=257
    expect_failure out-of-bounds "--offset 1,"
}

@test "an offset goes with --pad, -n, -s and --unchecked" {
    profile "${STENCIL[@]}" --offset 1 -g 200 --pad -i
    expect_ok '.launch.global == [256], .launch.offset == [1], arg("in").elements == 258, arg("out").elements == 257'
    profile "${STENCIL[@]}" --offset 1000 -n 512 -s 3
    expect_ok '.launch.global == [512], arg("in").elements == 1513, (.time_ms.device.samples | length) == 3,
        [.counts.samples[].instructions["load global"]] == [1024, 1024, 1024]'
    profile "${STENCIL[@]}" --offset 1 -g 256 -i --unchecked --size in=258 --size out=257 --arg in=iota:3 --save saved
    expect_ok 'count("store global") == 256'
    holds saved/out/out.npy '[0] + [6] * 256'
}

@test "an image is as large as the offset launch reads" {
    profile "${MORE[@]}" pixels -g 8x8 -l 8x8 --offset 4,2 --arg by=2 --arg in=ones --save saved
    expect_ok 'arg("in").size[0] >= 11, arg("in").size[1] >= 9, arg("out").elements == 9 * 16 + 12'
    holds saved/out/out.npy 'pad(full((8, 8), 2), [(2, 0), (4, 4)]).ravel()[:156]'
    profile "${MORE[@]}" pixels -g 8x8 -l 8x8 --offset 4,2 --size in=10x9
    expect_failure out-of-bounds
    profile "${MORE[@]}" pixels -g 8x8 -l 8x8
    expect_failure out-of-bounds "--offset 1,1,"
}

@test "NULL has no size and no file, and any access through it is a fault" {
    profile "${OPTIONAL[@]}" -g 256 -s 2 --arg bias=NULL --arg in=iota --save saved
    expect_ok 'arg("bias").contents == "NULL", arg("bias").bytes == 0, .counts.bytes.global_read == 1024'
    holds saved/out/out.npy 'arange(256)'
    [ ! -e saved/in/bias.npy ]
    repeats "${OPTIONAL[0]}" -s 2
    profile "${OPTIONAL[@]}" -g 256 -i --unchecked --arg bias=null --size in=256 --size out=256
    expect_ok 'count("load global") == 256'
    profile "${OPTIONAL[@]}" -g 256 -i --arg out=NULL
    expect_failure out-of-bounds "null_buffer.cl:6" NULL
    # The last word on an argument counts.
    profile "${OPTIONAL[@]}" -g 256 -i --arg bias=NULL --arg bias=ones
    expect_ok 'count("load global") == 512, arg("bias").elements == 256'
}

@test "a buffer grows to hold its aliases, a chain adds up, and saved files can be given back" {
    local chain=(--arg out=@bias+256 --arg bias=@in+128)
    profile "${OPTIONAL[@]}" -g 256 -s 2 "${chain[@]}" --arg in=iota --save saved
    expect_ok '[.args[].elements] == [640, 512, 256], arg("out").alias == {of: "in", first: 384},
        arg("out").contents == "@in+384"'
    holds saved/out/in.npy 'r_[arange(384), 2 * arange(256) + 128]'
    holds saved/in/out.npy 'arange(384, 640)'
    holds saved/out/out.npy '2 * arange(256) + 128'
    repeats "${OPTIONAL[0]}" -s 2
    profile "${OPTIONAL[@]}" -g 256 -i "${chain[@]}" --arg in=saved/in/in.npy --unchecked --save given
    expect_ok
    diff -r saved given
}

@test "every timed launch in place starts from the same contents" {
    profile "${IN_PLACE[@]}" -g 256 -t --arg src=@dst --arg dst=iota --save saved
    expect_ok '(.time_ms.device.samples | length) > 1'
    holds saved/out/dst.npy '2 * arange(256) + 2'
}

@test "an alias may have another type, come first, and be the only way to its buffer" {
    profile "${MORE[@]}" widen -g 256 -l 64 --arg bytes=@words+128 --arg words=0x04030201 --size words=192 --save saved
    expect_ok 'arg("bytes").elements == 256, arg("bytes").alias.first == 128, (arg("words").read | not)'
    holds saved/out/out.npy '[1, 2, 3, 4] * 64'
    repeats "${MORE[@]}" widen
    profile "${MORE[@]}" widen -g 256 -l 64 --arg bytes=@words+128 --size words=191
    expect_failure out-of-bounds "bytes[255]" "has 252 elements"
    # The search fills the buffer, although nothing is read through its own argument.
    profile "${MORE[@]}" widen -g 256 -l 64 --arg bytes=@words+128 --save found
    expect_ok 'arg("words").contents != "zeros", arg("bytes").elements >= 256'
    holds found/out/out.npy "load('found/in/words.npy').view(uint8)[512:768]"
}

@test "pointers into one buffer compare as its addresses do, and start at one of its elements" {
    local compare=("${MORE[@]}" compare -g 64 -l 64)
    profile "${compare[@]}" --arg q=@p --save same
    holds same/out/out.npy '[-1] * 64'
    # 384 ints are 128 triples, and 128 ints are no whole number of them.
    profile "${compare[@]}" --arg p=@triples --arg q=@p+384 --save saved
    expect_ok 'arg("q").alias == {of: "triples", first: 128}'
    holds saved/out/out.npy '[384] * 64'
    repeats "${MORE[@]}" compare
    profile "${compare[@]}" --arg p=@triples --arg q=@p+128
    expect_failure input-error "in the middle of an element of 'triples'"
}

@test "indices that are read through an alias are chosen to fit, and none reaches before its start" {
    profile "${MORE[@]}" gather -g 256 -l 64 --arg index=@data --save saved
    expect_ok 'count("load global") == 512'
    holds saved/out/out.npy "(data := load('saved/in/data.npy'))[data[:256]]"
    profile "${MORE[@]}" gather -g 256 -l 64 --arg data=@index+128 --arg index=-1
    expect_failure out-of-bounds "data[-1]"
}

@test "an alias lies in a buffer that is transferred in pieces" {
    # The 256 elements of dst straddle the end of the first piece of 64 MiB.
    profile "${IN_PLACE[@]}" -g 256 -s 1 --arg src=iota --arg dst=@src+16777088 --save saved
    expect_ok 'arg("src").elements >= 16777344'
    python -c "from numpy import *
expected = arange(len(src := load('saved/out/src.npy')), dtype=int32)
expected[16777088:16777344] = 2 * arange(256) + 1
assert array_equal(src, expected) and array_equal(load('saved/out/dst.npy'), expected[16777088:])"
}

@test "a constant or restrict pointer into a buffer that is written gets a warning" {
    local promised=("${MORE[@]}" promised -g 256 -l 64)
    profile "${promised[@]}" --arg table=NULL --arg out=@in
    expect_ok 'count("load constant") == 0, (.warnings | length == 1 and (.[0] | test("in.*restrict")))'
    profile "${promised[@]}" --arg table=@out+256
    expect_ok '.warnings | length == 1 and (.[0] | test("table.*constant"))'
    profile "${promised[@]}" --arg table=@in --arg in=iota --save saved
    expect_ok '.warnings == null, count("load constant") == 256'
    holds saved/out/out.npy '2 * arange(256)'
}

@test "the specialised kernel counts and guards each kind of launch" {
    export OCLUDE_LEAN_FROM=0
    local large=(-g 16384 -i)
    profile "${STENCIL[@]}" "${large[@]}" --offset 1 --arg in=iota --size in=16386 --size out=16385 --save offset
    expect_ok '.counts.lean, count("load global") == 32768'
    holds offset/out/out.npy '[0] + [2] * 16384'
    profile "${STENCIL[@]}" "${large[@]}" --offset 2 --size in=16386
    expect_failure out-of-bounds "in[16386]"
    profile "${OPTIONAL[@]}" "${large[@]}" --arg bias=NULL --arg in=iota --arg out=@in+16384 --size in=32768 --save both
    expect_ok '.counts.lean, count("load global") == 16384'
    holds both/out/in.npy 'tile(arange(16384), 2)'
    profile "${OPTIONAL[@]}" "${large[@]}" --arg bias=NULL --arg out=@in+16384 --size in=32767
    expect_failure out-of-bounds "out[16383]"
    profile "${IN_PLACE[@]}" "${large[@]}" --arg src=ones --arg dst=@src --size src=16384 --save same
    expect_ok '.counts.lean'
    holds same/out/src.npy '[4] * 16384'
    profile "${MORE[@]}" ids -g 32x32x16 -l 8x8x1 --offset 5,7,11 --save cube
    expect_ok '.counts.lean'
    holds cube/out/out.npy 'add.outer(add.outer(10000 * arange(11, 27), 100 * arange(7, 39)), arange(5, 37))'
    # What the host knows of a buffer's contents proves nothing once an alias writes to it.
    profile "${MORE[@]}" spoil -g 16384 -l 64 --arg index=0 --size index=16384 --size out=1
    expect_ok '.counts.lean'
    profile "${MORE[@]}" spoil -g 16384 -l 64 --arg index=0 --size index=16384 --size out=1 --arg marks=@index
    expect_failure out-of-bounds "out[1048576]"
}

@test "an offset, an alias or a NULL that makes no sense is refused" {
    local options message words
    while IFS='|' read -r options message; do
        echo "$options"
        read -ra words <<<"$options"
        profile "${OPTIONAL[@]}" -g 256 -i "${words[@]}"
        expect_failure input-error "$message"
    done <<'ROWS'
--arg out=@nothing|has no argument 'nothing'
--arg out=@|has no argument ''
--arg out=@out|name another global or constant pointer
--arg out=@in+|give a number of elements
--arg out=@in+-128|give a number of elements
--arg out=@in+9999999999999|give a number of elements
--arg out=@in+1|needs an alignment of
--arg out=@in+256 --size in=256|'out' would be empty
--arg out=@in --size out=256|'out' ends where 'in' does
--arg out=@in --arg in=@bias --arg bias=@out|go round in a circle
--arg out=@bias --arg bias=NULL|'bias' is NULL, and has no buffer
--arg bias=NULL --size bias=4|'bias' is NULL, and has no size
ROWS
    for setting in in=NULL by=NULL in=@out out=@in out=@unused unused=NULL; do
        profile "${MORE[@]}" pixels --arg $setting
        expect_failure input-error "--arg $setting: "
    done
    for offset in -1 2147483648 1,2,3,4 one '' 1,1; do
        run -2 oclude "${STENCIL[@]}" -g 256 --offset "$offset"
        contains "$output" --offset
    done
}

@test "the reports show all three, and count a shared buffer's transfer once" {
    local launch=("${OPTIONAL[@]}" -d cpu -g 256 --offset 128 --arg bias=NULL --arg out=@in+384 --size in=768)
    run -0 oclude "${launch[@]}" -i
    contains "$(tr -s ' ' <<<"$output")" "groups of 64, from the global offset 128, every access" \
        "in global int* [768] 3 KiB in, out" "bias global int* = NULL" "out global int* [384] 1.5 KiB out @in+384" \
        "--offset 128" "--arg out=@in+384"
    run -0 oclude "${launch[@]}" -i -m --format classic
    contains "$output" $'sent to device - 3072\n' "read from device - 3072"
    run -0 oclude tune "${STENCIL[0]}" -d cpu -g 256 --offset 1 --param block_size_x=64
    contains "$output" "-g 256 -l 64 --offset 1"
    oclude explain "${launch[@]}" -i --html page.html
    run -0 --separate-stderr chromium --headless=new --no-sandbox --disable-dev-shm-usage --user-data-dir=browser --dump-dom page.html
    contains "$output" "groups of 64, from the global offset 128; bias = NULL; out = @in+384. Model"
}

@test "an independent host and Oclgrind agree on the counts and the outputs" {
    oracle compare counts,valid,outputs "${OPTIONAL[@]}" -g 256 --offset 128 --arg bias=NULL --arg out=@in+384
}

@test "exported benchmarks launch the same, check their outputs, and join a folder of release 1.0" {
    cp -R --no-preserve=mode "$ROOT/tests/compatibility/1.0/exported" .
    mv exported/kernels/arguments/launch.c{.txt,}
    profile export "${OPTIONAL[@]}" -g 256 --offset 128 --arg bias=NULL --arg in=iota --arg out=@in+384 -o exported
    expect_ok '.export.outputs == ["out"], [.export.files[] | select(endswith(".npy"))] == ["kernels/k/in/in.npy", "kernels/k/out/out.npy"]'
    profile export "${IN_PLACE[@]}" -g 256 --arg src=@dst --arg dst=ones -o exported
    expect_ok '.export.name == "k-2", .export.outputs == ["dst"]'
    run -0 make -C exported run CFLAGS='-O0 -Wall -Wextra -Werror' ARGS='-d cpu -r 2 --print'
    contains "$output" "sums: all 8 numbers match" $'out[127] = 511\nout[128] = 128\n' "in[767] = 383" \
        "out: all 384 numbers match" "src[255] = 4" "dst: all 256 numbers match"

    sed -i 's/out\[i\] = v/out[i] = v + 1/' exported/kernels/k/kernel.cl
    run -1 exported/kernels/k/bench -d cpu -r 1
    contains "$output" "out: 256 of 384 numbers differ; out[128] is 129 and was 128"
}

@test "an exported alias of another type is compared as the kernel wrote it" {
    echo 'kernel void k(global uchar *bytes, global float *out) { out[get_global_id(0)] = 1; }' >k.cl
    profile export k.cl -g 64 -l 64 --arg out=@bytes+512 -o exported
    expect_ok '.export.outputs == ["out"]'
    sed -i 's/= 1;/= 1.00001f;/' exported/kernels/k/kernel.cl
    run -0 make -C exported run CFLAGS=-O0 ARGS='-d cpu -r 1'
    contains "$output" "out: all 64 numbers match"
}

@test "a .sim file holds NULL, and refuses an offset and an alias" {
    profile export "${OPTIONAL[@]}" -g 256 --arg bias=NULL --arg in=7 --to oclgrind -o sim
    expect_ok
    sed -i '$s/>/ dump>/' sim/k.sim
    run -0 env -C sim oclgrind-kernel k.sim
    contains "$output" "out[255] = 7"
    [[ $output != *Invalid* ]]
    profile export "${STENCIL[@]}" -g 256 --offset 1 --to oclgrind -o refused
    expect '.status == "unsupported", (.error.message | contains("--offset 1"))'
    profile export "${IN_PLACE[@]}" -g 256 --arg dst=@src --to oclgrind -o refused
    expect ".status == \"unsupported\", (.error.message | contains(\"'dst' is an alias of 'src'\"))"
    [ ! -e refused ]
}

@test "Python takes an offset, None and an alias, and copies an array that is given twice" {
    PYTHONPATH=$ROOT/python OCLUDE=oclude python - "$LAUNCH" <<'PYTHON'
import sys
import numpy as np
import oclude

stencil, optional, in_place = (f"{sys.argv[1]}/{name}.cl" for name in ("global_offset", "null_buffer", "same_buffer"))
launch = {"global_size": 256, "local_size": 64, "device": "cpu", "times": False}
x = np.arange(512, dtype=np.int32).reshape(2, 256)

run = oclude.profile(stencil, offset=1, args={"in": x}, **launch)
assert run["launch"]["offset"] == [1] and list(run.outputs["out"]) == [0] + [2] * 256
run = oclude.profile(optional, args={"in": x, "bias": None, "out": "@in+256"}, **launch)
assert np.array_equal(run.outputs["in"], [x[0], x[0]]) and np.array_equal(run.outputs["out"], x[0])
run = oclude.profile(in_place, args={"src": x, "dst": "@src"}, **launch)
assert np.array_equal(run.outputs["dst"], [2 * x[0] + 2, x[1]])
run = oclude.profile(in_place, args={"src": x, "dst": x}, **launch)
assert list(run.outputs) == ["dst"] and np.array_equal(run.outputs["dst"], [2 * x[0] + 1, x[1]])

rows = oclude.batch(stencil, global_sizes=[256], local_size=64, offset=(1,), devices="cpu", times=False)
assert list(rows.status) == ["ok"] and "--offset 1" in rows["repeat"][0]
tuning = oclude.tune(stencil, params={"block_size_x": [64]}, global_size=256, offset=1, device="cpu")
assert tuning["best"]["launch"]["offset"] == [1]
classic = oclude.profile_opencl_kernel(stencil, "k", 256, 64, instcounts=True, offset=1)
assert classic["results"][0]["instcounts"]["load global"] == 512
PYTHON
}
