#!/usr/bin/env bats
# oclude record: what it keeps, and that it leaves the program alone.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers
load scenes

@test "the streams, the other descriptors and the exit status are the program's" {
    run -7 --separate-stderr oclude record -o run sh -c 'cat; scenes plain; echo oops >&2; echo five >&5; exit 7' \
        <<<typed 5>five
    [ "$output" = "typed"$'\n'"$(scenes plain)" ]
    [ "$stderr" = oops ]
    [ "$(cat five)" = five ]
    report
    expect_ok '.kernels[0].launches == 3'
}

@test "a program's options are its own, and one that cannot start costs no recording" {
    record scenes plain -o elsewhere --help
    [ ! -e elsewhere ]
    run -127 oclude record -o run -- no-such-program
    contains "$output" "cannot run no-such-program"
    touch plain-file
    run -126 oclude record -o run -- ./plain-file
    run -2 oclude record -o run
    report
    expect_ok '.kernels[0].launches == 3'
}

@test "a signal to oclude reaches the program, whose handler runs" {
    oclude record -o run sh -c 'trap "exit 9" TERM; touch ready; while sleep 0.05; do :; done' 2>/dev/null 3>&- &
    eventually test -e ready
    kill $!
    wait $! || echo $? >ended
    [ "$(cat ended)" = 9 ]
}

@test "a program cannot tell its queues and events from those without a recorder" {
    record_unchanged --capture mix_up:all queries
    contains "$output" "queue with 0" "whose times give -7" "whose times give 0"
    # The two launches that the driver refused take no number.
    report
    expect_ok '.kernels[0] | .launches == 3, .captured == [0, 1, 2], .device_ms > 0'
    record_unchanged queries
    report
    expect_ok '.kernels[0].captured == [0]'
}

@test "threads lose no launch" {
    record_unchanged threads
    report
    expect_ok '.complete, (.kernels[0] | .launches == 800, .samples == 799, .captured == [0])'
}

@test "children are recorded, and a kernel's launches are numbered across them" {
    record_unchanged children
    report
    expect_ok '.complete, (.processes | length == 2), (.kernels[0] | .launches == 9, .captured == [0, 3])'
    record --capture mix_up:4 --capture mix_up:7-8 scenes children
    report
    expect_ok '.kernels[0].captured == [4, 7, 8]'
}

@test "a loader without layers gets the recorder as a driver without a platform" {
    driver=$(cat /etc/OpenCL/vendors/pocl.icd)
    record own_loader "$driver"
    [ "$output" = "42, and 0 other platforms" ]
    replays
    saved_starts out/out 42 42
    mkdir none
    OCL_ICD_VENDORS=none OCL_ICD_FILENAMES=absent.so:$driver record own_loader "$driver"
    [ "$output" = "42, and 1 other platforms" ]
    report
    expect_ok '.kernels[0].launches == 1'
}

@test "the recorder has both entries of a layer, and needs no library of oclude's" {
    contains "$(nm -D --defined-only "$BUILD/oclude-recorder.so")" " clInitLayer"$'\n' " clInitLayerWithProperties"
    run -0 ldd "$BUILD/oclude-recorder.so"
    [[ $output != *glib* && $output != *LLVM* && $output != *OpenCL* && $output != *jansson* ]]
}

@test "a recorder that is named twice records each launch once" {
    run -0 timeout 60 oclude record -o outer oclude record -o run scenes plain
    report
    expect_ok '.kernels[0].launches == 3'
}

@test "the first launch of each shape is captured, up to a limit, and equal memory is stored once" {
    record scenes shapes 70
    report
    expect_ok '.kernels[0] | .launches == 140, .captured == [range(0; 128; 2)]'
    # The input, and the output before the first shape and after each.
    [ "$(find run/memory -type f | wc -l)" = 66 ]
    profile run --launch 1
    expect_failure input-error "launch 1 of 'mix_up' was not captured" "same sizes" "0, 2, 4"
    profile run --launch 128
    expect_failure input-error "64 shapes"
    profile run --launch 140
    expect_failure input-error "from 0 to 139"
}

@test "the budget bounds the disk, and a launch that it leaves out says so" {
    record --budget 1M scenes shapes 8
    report
    expect_ok '.kernels[0].captured == [0, 2]'
    profile run --launch 4
    expect_failure input-error "budget of 1 MiB" "--budget"
    record --budget '400 KiB' --capture mix_up:all scenes shapes 8
    [ "$(cat run/memory/* | wc -c)" -le 409600 ]
    report
    expect_ok '.kernels[0] | .launches == 16, (.captured | length > 1 and length < 16)'
    # There is room for the inputs, and none for the outputs.
    record --budget 128k scenes shapes 1
    profile run -i
    expect_ok '.replay.outputs == null, (.replay.not_compared | contains("budget"))'
    for wrong in 1X -1 lots 1MM; do
        run -2 oclude record --budget "$wrong" scenes plain
    done
}

@test "--times-only keeps no memory, and a choice that meets no launch is told" {
    record --times-only scenes plain
    [ ! -e run/memory ]
    report
    expect_ok '.kernels[0] | .launches == 3, .captured == []'
    profile run
    expect_failure input-error --times-only
    profile inspect run
    expect_ok '.kernels[0].name == "mix_up"'
    run -0 --separate-stderr oclude record -o run --capture mix_up:3 --capture mixup scenes plain
    contains "$stderr" "--capture mix_up:3 names no launch" "--capture mixup names no launch"
}

@test "a recording is private, and holds neither the environment nor the program's arguments" {
    umask 000
    SECRET=opensesame record scenes plain hunter2
    [ "$(find run | wc -l)" -gt 6 ]
    [ -z "$(find run -perm /077)" ]
    run -1 grep -r -e opensesame -e hunter2 -e "$PWD" run
}

@test "an earlier recording is replaced, and other files are not" {
    record scenes shapes 2
    echo mine >run/notes.txt
    record scenes plain
    [ "$(cat run/notes.txt)" = mine ]
    [ "$(find run/memory -type f | wc -l)" = 3 ]
    mkdir -p other/memory
    run -1 oclude record -o other scenes plain
    contains "$output" "other has files in it and is no recording"
    [ -d other/memory ]
}

@test "when nothing was recorded, it says why" {
    run -0 --separate-stderr oclude record -o run true
    contains "$stderr" "true never called OpenCL"
    profile run
    expect_failure input-error "true never called OpenCL"
    run -1 --separate-stderr oclude record -o run scenes headers '#error no' ''
    contains "$stderr" "the driver failed a build"
}

@test "after kill -9 the recording opens, replays, and says where it ends" {
    run -137 oclude record -o run scenes killed
    report
    expect_ok '.complete == false, .kernels[0].launches == 3,
        (.warnings[0] | contains("launch 2 of") and contains("signal 9"))'
    replays
}

@test "a kernel that crashes the program is captured, and check finds its fault" {
    ulimit -c 0
    run ! oclude record -o run scenes crash
    profile check run
    expect '.status == "out-of-bounds", .error.line == 3, arg("stride").value == 1099511627776'
}

@test "a log that cannot grow ends the recording, and not the program" {
    plain=$(scenes repeat 30000)
    run -0 --separate-stderr oclude record -o run prlimit --fsize=2000000 scenes repeat 30000
    [ "$output" = "$plain" ]
    contains "$stderr" "could not grow (File too large)"
    report
    expect_ok '.complete == false, (.kernels[0].launches | . > 1000 and . < 30000)'
    replays
}

@test "a damaged log is refused by name, wherever the damage is" {
    record scenes plain
    oracle damage run 300
}

@test "damaged memory, sources and manifests are refused by name" {
    record scenes plain
    damaged() {
        rm -rf copy && cp -r run copy
        (cd copy && eval "$1")
        profile copy
        expect_failure input-error "${@:2}"
    }
    # shellcheck disable=SC2016  # for eval
    damaged 'for f in memory/*; do printf x | dd of=$f conv=notrunc status=none; done' damaged ".raw has been changed"
    damaged 'truncate -s 100 memory/*' damaged ".raw is cut short"
    damaged 'rm -r memory' damaged ".raw is missing"
    damaged 'echo >>programs/*/recorded.cl' "recorded.cl has been changed" --source
    damaged 'rm programs/*/options' "options is missing"
    damaged 'rm process-1.log' "lacks the log of a process"
    damaged 'rm recording.json' damaged recording.json
    damaged 'sed -i "s/\"recording\": 1/\"recording\": 2/" recording.json' "version 2" "newer oclude"
}
