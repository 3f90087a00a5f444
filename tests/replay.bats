#!/usr/bin/env bats
# Commands on a recording. The expected values are worked out from tests/hosts.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers
load scenes

source_of() {
    jq -r '.kernels[0].source' < <(oclude report run --format json)
}

@test "a launch replays with its options, its struct, its local memory and its null buffer" {
    record_unchanged --capture mix_up:all plain
    replays --launch 1
    expect '.kernel == "mix_up", .replay.launch == 1, .replay.device_ms > 0, .launch.global == [256],
        .launch.local == [64], (.options | index("-DSIGN=1") and index("-cl-mad-enable")),
        all(.args[]; .source == "recording"), arg("line").value == {"scale": 3, "shift": 7},
        arg("tile").elements == 64, arg("extra").contents == "NULL", count("store global") == 256,
        .time_ms.device.median > 0, .checks.races == "none",
        .repeat == ["-g", "256", "-l", "64", "--launch", "1"]'
    # The output of launch 0: 3 * 63 + 7, and so on down.
    saved_starts in/in 196 193
    run -0 oclude run
    contains "$output" "of launch 0 in run" "equal to the program's"
}

@test "sub-buffers, one buffer in two arguments, and global offsets" {
    record_unchanged --capture mix_up:all arguments
    replays --launch 0
    expect 'all(.args[]; .alias == null), arg("in").elements == 256, arg("extra").elements == 512'
    saved_starts in/in 256
    saved_starts in/out 512
    replays --launch 1
    expect 'arg("in").alias == {"of": "out", "first": 0}'
    replays --launch 2
    expect 'arg("in").alias == {"of": "extra", "first": 256}, arg("extra").elements == 768'
    replays --launch 3
    expect '.launch.offset == [256]'
    replays --launch 4
    saved_starts in/in 768
}

@test "host-pointer, mapped and no-access buffers" {
    record_unchanged --capture mix_up:all kinds_of_memory
    for launch in 0 1 2; do
        replays --launch $launch
        saved_starts in/in $((100 * launch + 100)) $((100 * launch + 101))
    done
}

@test "shared virtual memory, unless the kernel follows pointers in it" {
    record_unchanged --capture mix_up:all shared_memory
    replays --launch 0
    expect 'arg("out").alias == {"of": "in", "first": 256}'
    saved_starts in/in 400
    profile run --launch 1
    expect_failure input-error "follows pointers"
}

@test "images and samplers, with a local size that the driver chose" {
    record_unchanged images
    replays
    expect '(arg("in") | .size == [8, 4], .format == "CL_RGBA,CL_UNORM_INT8"), arg("out").size == [32, 16],
        arg("sampler").value == "CLK_NORMALIZED_COORDS_TRUE|CLK_ADDRESS_MIRRORED_REPEAT|CLK_FILTER_LINEAR",
        .launch.local_source == "search"'
    saved_starts in/in 0 37 74
}

@test "a launch behind a user event gets the data of the time when it ran, in any order of queue" {
    for scene in user_event out_of_order; do
        record_unchanged $scene
        replays
        saved_starts in/in 600 601
    done
}

@test "headers travel with the recording, however the source names them" {
    mkdir -p own/deep work absolute
    echo '#include "deep/b.h"' >own/a.h
    printf '#include "../c.h"\r\n#define B 20\r\n' >own/deep/b.h
    echo '#define C 300' >own/c.h
    echo '#define HERE 4000' >work/here.h
    echo '#define FAR 50000' >absolute/far.h
    echo '#define NAMED 600000' >absolute/named.h
    cd work
    record scenes headers "#include <a.h>
#if 0
#include \"missing.h\"
#endif
#define LOCAL \"here.h\"
#include LOCAL
#include \"$BATS_TEST_TMPDIR/absolute/far.h\"
#define QUOTE(x) #x
#define PATH(x) QUOTE(x)
#include PATH(FOLDER/named.h)
#define VALUE (A + B + C + HERE + FAR + NAMED)" "-I ../own -I. -DA=\"3 - 2\" -D FOLDER=$BATS_TEST_TMPDIR/absolute"
    mv run ../run
    cd "$BATS_TEST_TMPDIR"
    rm -r own work absolute
    replays
    saved_starts out/out 654321
}

@test "files that were compiled and linked keep their own options, headers and static names" {
    record_unchanged link
    replays
    saved_starts out/out 201
    report
    expect '[.builds[].count] | add == 3'
    sed 's/STEP \* 2/STEP * 3/' "$(grep -l 'kernel void' run/programs/*/recorded.cl)" >edited.cl
    profile run --source edited.cl
    expect_ok '.replay.example == "out[0] is 301, and the program got 201"'
}

@test "a cached binary has the source that an earlier recording saw" {
    record scenes binary cached.bin
    record scenes binary cached.bin
    contains "$output" "from the binary"
    XDG_CACHE_HOME=$PWD/other-machine replays
    [ -z "$(find "$XDG_CACHE_HOME/oclude/recorded" -perm /077)" ]
}

@test "a binary of unknown source runs, and says how to get the source" {
    scenes binary cached.bin
    record scenes only_binary cached.bin
    profile run
    expect_failure unsupported "no source for 'mix_up'" --refuse-binaries --source
    mv run unknown
    record --refuse-binaries scenes binary cached.bin
    contains "$output" "from the source"
    replays
    profile unknown --source "$(source_of)" -DSIGN=1
    expect_ok '.replay.outputs == "equal"'
}

@test "what the driver built compiles, also beside a kernel that oclude cannot take" {
    cat >lenient.cl <<'END'
#ifndef __x86_64__
kernel void other(global int *out) { out[0] = only_on_the_cpu(); }
#endif
kernel void fill(global int *out) { out[get_global_id(0)] = __OPENCL_C_VERSION__ + get_global_linear_id(); }
END
    # PoCL complains on stderr when it finds a build with -g in its cache.
    POCL_CACHE_DIR=$PWD/fresh record scenes from_file lenient.cl '-Werror -g -cl-kernel-arg-info'
    replays
}

@test "lines are those of the recorded file, whatever #line says" {
    printf '#line 70 "gone.cl"\n# 90 "other.cl"\nkernel void fill(global int *out) { out[get_global_id(0)] = 1; }\n' >k.cl
    record scenes from_file k.cl ''
    profile explain run -i
    expect_ok '.replay.outputs == "equal", (.source | keys) == [.file], (.source[.file] | tostring | contains("out[get"))'
    profile inspect run
    expect_ok '.kernels[0].line == 3'
}

@test "options override the recorded values, and the outputs then differ" {
    record scenes plain
    profile run --arg line.scale=2 --save saved
    expect_ok '(arg("line") | .source == "user", .value == {"scale": 2, "shift": 7}),
        .replay.outputs == "differ", .replay.differing == 255,
        (.warnings[0] | contains("out[0] is 133, and the program got 196") and contains("changed the inputs"))'
    mapfile -t repeat < <(jq -r '.repeat[]' <<<"$output")
    profile run "${repeat[@]}"
    expect_ok '.replay.differing == 255'
    profile run --arg in=ones --save saved
    expect_ok 'arg("in").elements == 256, arg("in").contents == "1", arg("out").source == "recording"'
    saved_starts out/out 10 10
    profile run -DSIGN=-1 --save saved
    expect_ok '.options | index("-DSIGN=1") | not'
    saved_starts out/out -182
    profile run -l 128 -i
    expect_ok '.launch.source == "user", arg("tile").elements == 128, .replay.outputs == "differ"'
    profile run -g 512
    expect_failure out-of-bounds "256 elements"
    profile run -g 512 --size in=512 --size out=512 -i
    expect_ok '.launch.local == [64], .replay.outputs == null, (.replay.not_compared | contains("size"))'
}

@test "an edited kernel is equal, close or different" {
    record scenes rounding
    edited() {
        sed "$1" "$(source_of)" >edited.cl
        profile run --source edited.cl -i
    }
    edited 's/float sum = 0;/float sum = 0.0f;/'
    expect_ok '.replay.outputs == "equal", .file == "edited.cl", .warnings == null'
    edited 's/int k = 0; k < 16; k++/int k = 15; k >= 0; k--/'
    expect_ok '.replay.outputs == "close", .replay.differing > 50, .warnings == null'
    edited 's/= sum;/= get_global_id(0) == 77 ? sum * 1.01f : sum;/'
    expect_ok '.replay.outputs == "differ", .replay.differing == 1, (.replay.example | startswith("out[77] is"))'
    edited 's/out\[get_global_id(0)\] = sum;//'
    expect '.status == "idle", .replay.outputs == "differ"'
    edited 's/global float \*out/float first, global float *out/'
    expect_failure input-error "argument 0, 'first'" "a buffer"
}

@test "check, explain, trace, inspect and export take a recording" {
    record scenes plain
    profile check run
    expect_ok '.checks | .races == "none", .whole'
    sed '/barrier/d' "$(source_of)" >racy.cl
    profile check run --source racy.cl
    expect '.status == "data-race", .problems[0].object == "tile"'
    sed 's/out\[i\] =/out[i ^ 1] =/' "$(source_of)" >swapped.cl
    profile explain run --compare swapped.cl --html page.html
    expect_ok '.warp.global_store.requests == 8, .replay.outputs == "equal", .compared.replay.outputs == "differ"'
    run -0 oclude trace run --item 1
    contains "$output" "out[1]" 193
    profile inspect run --emit preprocessed
    expect_ok '.preprocessed | contains("1 * line.scale")'
    profile export run -o exported
    expect_ok
    mv run gone
    run -0 make -s -C exported run
    contains "$output" mix_up
}

@test "tune holds each configuration to the program's outputs" {
    record scenes plain
    profile tune run --param SIGN=-1,1
    expect_ok '.best.configuration.SIGN == 1, ([.results[].status] | sort == ["ok", "wrong-output"])'
}

@test "batch makes a row of each captured launch, and goes on where it was" {
    record scenes shapes 3
    profile batch run -o rows.csv -i
    expect_ok '.rows == 3, .statuses == {"ok": 3}'
    python -c 'import pandas
rows = pandas.read_csv("rows.csv").sort_values("launch")
assert rows.launch.tolist() == [0, 2, 4] and rows.work_items.tolist() == [64, 128, 192], rows
assert set(rows.replay_outputs) == {"equal"}'
    profile batch run -o rows.csv -i
    expect_ok '.earlier_rows == 3, .rows == 3'
    printf 'file,options\nrun,--launch 2\n' >manifest.csv
    run -0 --separate-stderr oclude batch manifest.csv -i -d cpu
    expect_ok '.replay.launch == 2'
    record scenes plain
    profile batch run -o rows.csv -i
    expect '.status == "input-error"'
}

@test "pyopencl's own kernels replay, and inspect lists them all" {
    record /usr/bin/python3 -c 'import numpy, pyopencl, pyopencl.array as array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
numbers = array.to_device(queue, numpy.arange(3000, dtype=numpy.float32))
print(array.sum(numbers).get(), array.cumsum(numbers).get()[-1])'
    [ "$output" = "4498500.0 4498500.0" ]
    report
    names=$(part_of_output '[.kernels[].name] | sort')
    expect '.kernels | length >= 4'
    profile run
    expect_failure input-error "choose a kernel with -k"
    profile inspect run
    expect_ok "[.kernels[].name] | sort == $names"
    for kernel in $(jq -r '.[]' <<<"$names"); do
        profile explain run -k "$kernel" -x 120
        expect_ok '.replay.outputs == "equal", .warp.instructions > 0'
    done
}

@test "check takes each kernel of a recording" {
    record sh -c 'scenes plain && scenes link'
    profile check run
    expect_ok '[.results[].kernel] == ["mix_up", "fill"], all(.results[]; .replay.outputs == "equal")'
}

@test "--launch and --source need a recording, and a recording takes no second file" {
    run -2 oclude "$SAMPLES/vecadd.cl" --launch 1
    contains "$output" "go with a recording"
    record scenes plain
    run -2 oclude run "$SAMPLES/vecadd.cl"
    contains "$output" --source
}
