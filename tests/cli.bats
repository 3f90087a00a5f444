#!/usr/bin/env bats
# The command line and the output formats.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

@test "the text report has the device, the arguments, the histogram and the times, without colour" {
    run --separate-stderr oclude "$SAMPLES/vecadd.cl" -k vecadd -g 1024 -d cpu
    [ "$status" -eq 0 ]
    [ -z "$stderr" ]
    [[ $output =~ fadd\ +1,024\ +7\.1% ]]
    [[ $output =~ n\ +int\ +=\ 1024 ]]
    [[ $output =~ device\ +[0-9.]+\ ms ]]
    [[ $output != *$'\e'* ]]
    contains "$output" "get_global_id 1,024" "global: 8 KiB read, 4 KiB written" random:0.01:1 transfer host
}

@test "a terminal gets colour, unless NO_COLOR is set" {
    run -0 script -qec "oclude '$SAMPLES/vecadd.cl' -i -d cpu" /dev/null
    [[ $output == *$'\e[1minstructions'* ]]
    NO_COLOR=1 run -0 script -qec "oclude '$SAMPLES/vecadd.cl' -i -d cpu" /dev/null
    [[ $output == *instructions* && $output != *$'\e'* ]]
}

@test "JSON has the documented keys and values" {
    profile "$SAMPLES/vecadd.cl" -g 1024 -l 64 --arg n=1000
    expect_ok '.schema == 1, .kernel == "vecadd", .checked, .seed == 0,
        .launch == {global: [1024], local: [64], source: "user"},
        (arg("n") | .value == 1000 and .source == "user" and .space == "private"),
        (arg("a") | .type == "float*" and .bytes == .elements * 4 and .source == "search"),
        count("fadd") == 1000, count("load global") == 2000, .counts.flops == 1000,
        .counts.total == (.counts.instructions | add), .counts.calls == {get_global_id: 1024},
        .counts.bytes == {global_read: 8000, global_written: 4000},
        .counts.work_items == {total: 1024, wrote: 1000}, .counts.device_ms > 0,
        (.time_ms | .device.median > 0 and .transfer.median > 0 and .host.median > .device.median),
        (.time_ms.device | .min == (.samples | min)), (.compiler | test("clang"))'
}

@test "integer operations are counted per component, without comparisons and floats" {
    profile_source -g 64 -O0 -i <<<'__kernel void k(__global uint4 *a, __global float *b) {
        size_t i = get_global_id(0); a[i] = (a[i] ^ a[i].wzyx) + (i < 9 ? 1 : 2); b[i * 2] += 1; }'
    expect_ok '.counts.integer_ops == 64 * (4 + 4 + 1), .counts.flops == 64'
}

@test "-i and -t each leave the other out" {
    profile "$SAMPLES/vecadd.cl" -i
    expect_ok '.counts != null and .time_ms == null and .launch.global == [4096]'
    profile "$SAMPLES/vecadd.cl" -t
    expect_ok '.counts == null and .time_ms != null'
}

# shellcheck disable=SC2016  # the variable is jq's
@test "-s takes fresh contents each time, and reports their mean" {
    profile_source -g 64 -s 5 --arg in=random:0:2 <<'END'
__kernel void k(__global const int *in, __global int *out)
{
    if (in[get_global_id(0)])
        out[get_global_id(0)] = 1;
}
END
    expect_ok '(.time_ms.device.samples | length) == 5,
        ([.counts.samples[].instructions["store global"]] as $each
         | ($each | unique | length) > 1 and (($each | add) / 5 - count("store global") | fabs) < 1e-9)'
}

@test "the same seed gives the same inputs, and another seed others" {
    for run in first again other; do
        profile "$SAMPLES/vecadd.cl" -i --save $run --seed "$([ $run = other ] && echo 7 || echo 1)"
        expect_ok
    done
    cmp first/in/a.npy again/in/a.npy
    run -1 cmp -s first/in/a.npy other/in/a.npy
    run -1 cmp -s first/in/a.npy first/in/b.npy
}

@test "CSV has the same columns for a success and a failure, and keeps text from being a formula" {
    cp "$SAMPLES/vecadd.cl" '=a,"b".cl'
    oclude '=a,"b".cl' -g 1024 -d cpu --format csv >good.csv
    oclude '=a,"b".cl' -k nope -d cpu --format csv >bad.csv || true
    python - <<'END'
import csv
(good,), (bad,) = (list(csv.DictReader(open(name))) for name in ("good.csv", "bad.csv"))
assert list(good) == list(bad) and None not in good
assert (good["file"], good["fadd"], good["load global"], good["fmul"]) == ("'=a,\"b\".cl", "1024", "2048", "0")
assert (bad["status"], bad["fadd"], bad["device_ms"]) == ("input-error", "", "")
END
}

@test "the classic form prints as the original does" {
    run --separate-stderr oclude kernel -f "$CASES/valid/c99_inline.cl" -k k -g 256 -l 64 -i -t -m -s 2
    [ "$status" -eq 0 ]
    [ "${lines[0]}" = "Instructions executed for kernel 'k' (average):" ]
    contains "$output" $'\n             256 - fadd\n' $'\n            1536 - load callee\n' \
        "for kernel 'k' (average, in milliseconds):"$'\nhostcode - ' $'\n  device - ' $'\ntransfer - ' \
        "  Bytes sent to device - 1028" "Bytes read from device - 1024"
    [[ $output != *"load global"* ]]
    grep -E '^ +[0-9]+ - ' <<<"$output" | sort -crsn
    run --separate-stderr oclude --file "$SAMPLES/vecadd.cl" --kernel vecadd --gsize 64
    [ "$status" -eq 0 ]
    [ -z "$output" ]
}

@test "on a terminal, the classic form offers the kernels to choose from" {
    run -0 script -qec "oclude -f '$CASES/valid/kernel_calls_kernel.cl' -g 64 -i" /dev/null <<<1
    contains "$output" "2. k" "Instructions executed for kernel 'bump':"
}

@test "a kernel typed on a terminal ends at the first Ctrl-D" {
    python - <<'END'
import os, pty, subprocess
keyboard, terminal = pty.openpty()
os.write(keyboard, b"__kernel void typed(__global int *a) { *a = 1; }\n\x04")
assert b"typed" in subprocess.check_output(["oclude", "inspect", "-"], stdin=terminal, timeout=60)
END
}

@test "wrong usage exits with 2 and names the way out" {
    while IFS='|' read -r options named; do
        read -ra words <<<"$options"
        profile "$SAMPLES/vecadd.cl" "${words[@]}"
        [ "$status" -eq 2 ]
        contains "$(jq -r .error.message <<<"$output")" "$named"
    done <<'END'
-g 100 -l 64|--pad
-g 64 -n 64|use one
-g 0|X[,Y[,Z]]
-g 2,2,2,2|X[,Y[,Z]]
-g 64 -l 8x8|more dimensions
-g 99999999999999999999|X[,Y[,Z]]
-O7|0|1|2|3
-x soon|SECONDS
--arg n|NAME=VALUE
-cl-std=CL9|CL3.0
--frobnicate|--frobnicate
--emit ir|--emit
END
}

@test "names that do not exist are answered with those that do" {
    profile "$CASES/valid/kernel_calls_kernel.cl" -k bum
    expect_failure input-error "no kernel 'bum'" "bump, k"
    profile "$CASES/valid/kernel_calls_kernel.cl"
    expect_failure input-error -k "bump, k"
    profile "$SAMPLES/vecadd.cl" --arg m=1
    expect_failure input-error "no argument 'm'" "a, b, c, n"
    profile "$CASES/valid/struct_by_value.cl" --arg span.mid=1
    expect_failure input-error "span.lo, span.hi"
    profile absent.cl
    expect_failure input-error absent.cl
    run oclude "$SAMPLES/vecadd.cl" -d no-such-device
    [ "$status" -eq 1 ]
    contains "$output" "-p 0 -d 0"
}

@test "a compile error has clang's caret, the user's file name and a hint for a missing macro" {
    profile_source <<<'__kernel void k(__global float *out) { out[WIDTH] = 1; }'
    expect_failure compile-error "k.cl:1:44: error" "^" "-DWIDTH="
    expect '.error.file == "k.cl" and .error.line == 1'
    profile k.cl -D 'WIDTH=(1 + 2)'
    expect_ok 'arg("out").elements == 4 and .time_ms != null'
}

@test "without an OpenCL platform, the message says what to install" {
    mkdir none
    OCL_ICD_VENDORS=$PWD/none profile "$SAMPLES/vecadd.cl"
    expect_failure input-error pocl-opencl-icd
}

@test "--keep holds the bitcode, the instrumented source and the logs" {
    profile "$SAMPLES/vecadd.cl" --keep kept
    expect_ok
    [ "$(head -c 2 kept/counted.bc)" = BC ]
    grep -q oc_state kept/instrumented.cl
    ls kept/{clang,instrumented,original}.log
}

@test "a loop's counter stays in the work-item until one flush at the end" {
    oclude inspect "$SAMPLES/matmul.cl" --emit instrumented --unchecked | sed -n '/^__kernel/,$p' >body
    sed '/^oc_exit/q' body >before
    grep -q oc_count before
    run -1 grep -E 'atom|oc_flush|oc_add' before
    grep -q oc_flush body
}

@test "--unchecked counts the same, and says so" {
    local sizes=(--size a=1024 --size b=1024 --size c=1024 --arg n=1000)
    profile "$SAMPLES/vecadd.cl" -g 1024 -i --unchecked "${sizes[@]}"
    expect_ok '.checked == false and .warnings == null and count("fadd") == 1000'
    profile "$SAMPLES/vecadd.cl" -g 1024 -i --unchecked
    expect_ok '.warnings[0] | contains("--size a=")'
}

@test "help is that of the command, and --version names the version" {
    run -0 oclude help trace
    [ "$output" = "$(oclude trace --help)" ]
    contains "$output" "Usage: oclude trace FILE" "--item X" "default 0; higher" "man oclude-trace"
    [[ $output != *--html* && $output != *csv* ]]
    run -0 oclude help
    contains "$output" "Usage: oclude"
    [ "$output" = "$(oclude -h)" ]
    [[ $(oclude --version) =~ ^oclude\ [0-9]+\.[0-9]+ ]]
}

@test "the usual slips are answered with the way out" {
    cp "$SAMPLES/vecadd.cl" a.cl
    cp a.cl b.cl
    while IFS='|' read -r code line named; do
        read -ra words <<<"$line"
        run "-$code" --separate-stderr oclude "${words[@]}"
        [ -z "$output" ]
        [[ $stderr == *"$named" ]] || contains "$stderr" "at its end: $named"
    done <<'END'
1|explian a.cl|Did you mean oclude explain?
1|devices|Did you mean oclude device?
1|trce a.cl|Did you mean oclude trace?
1|a.cl tune|The command comes first: oclude tune ...
1|profile a.cl|oclude --help lists the commands.
1|a.cl vecadd|write -k vecadd.
1|a.cl -g 64 64|as in 64,64.
1|batch a.cl -n 64 128|as in 64,64.
1|batch a.cl rows.csv|put -o before it.
1|.|oclude batch takes folders.
1|explain a.cl b.cl|oclude compare side by side.
1|c.cl|c.cl: No such file or directory
2|a.cl --fromat json|did you mean --format?
2|a.cl --html=a.html|it goes with 'oclude report', 'oclude explain', 'oclude tune'
2|a.cl --pad=1|--pad takes no value
2|trace a.cl --frobnicate|see oclude trace --help
2|explain|see oclude explain --help
2|explain a.cl --format csv|text|json (what goes to stdout)
END
}

@test "a narrow terminal gets every word within its width, and a pipe gets whole lines" {
    cp "$SAMPLES/lessons/coalescing.cl" k.cl
    on_terminal() {
        LC_ALL=C.UTF-8 script -qec "stty cols 72; $1 2>/dev/null" /dev/null </dev/null |
            sed 's/\x1b\[[0-9;]*m//g; s/\r//' >narrow
        [ "$(LC_ALL=C.UTF-8 wc -L <narrow)" -le 72 ]
    }
    local command launch="k.cl -k by_columns -l 32x8 -d cpu"
    for command in "explain $launch -i" "trace $launch" "inspect k.cl"; do
        on_terminal "oclude $command"
        LC_ALL=C.UTF-8 bash -c "oclude $command" >whole
        [ "$(wc -L <whole)" -gt 72 ]
        [ "$(tr -s ' \n' ' ' <narrow)" = "$(tr -s ' \n' ' ' <whole)" ]
    done
    on_terminal "oclude $launch -i"
    [[ $(tail -2 narrow) == "repeat with "*$' \\\n'* ]]
    on_terminal "oclude explain $launch -g 256x256 -i --compare by_rows"
    contains "$(tr -s ' \n' ' ' <narrow)" "flops counted both 65,536" \
        "modelled A 2,048 requests, 65,536 sectors (ideal 8,192) B 2,048 requests, 8,192 sectors (ideal 8,192)"
    # Two findings share one remedy, and no column is spent on bank conflicts.
    [ "$(grep -c 'each warp' narrow) $(grep -c 'Give neighbouring' narrow)" = "2 1" ]
    run -1 grep -w bank narrow
}

@test "a comparison's page shows a warning once, and a tuning's page has the winner's sizes" {
    oclude explain "$SAMPLES/vecadd.cl" -g 1024 -i -d cpu --html both.html \
        --compare="--unchecked --arg n=512"
    HOME=$PWD chromium --headless --no-sandbox --dump-dom both.html >drawn.html
    [ "$(grep -o '>Warning: [^<]*--size a=' drawn.html | wc -l)" -eq 1 ]
    grep -qE 'true time should be between [0-9.]+ [^ ]+ and [0-9.]+ ' drawn.html
    oclude tune "$SAMPLES/vecadd.cl" -g 1024 -d cpu --param block_size_x=256 --html tuning.html
    contains "$(<tuning.html)" "-Dblock_size_x=256 -g 1024 -l 256<"
}

@test "a batch with failures says where their reasons are" {
    run -0 oclude batch "$CASES/bad/syntax_error.cl" -d cpu -o bad.csv
    contains "$output" "says why in its message"
    run -0 oclude batch "$SAMPLES/vecadd.cl" -i -d cpu -o good.csv
    [[ $output != *"says why"* ]]
}

@test "device --list gives the options that choose each device" {
    run -0 oclude device --list
    [[ ${lines[0]} == "-p 0 -d 0  "* ]]
    local name
    name=$(oclude device --list --format json | jq -r '.devices[0].name')
    run --separate-stderr oclude "$SAMPLES/vecadd.cl" -i -d "${name^^}" --format json
    expect_ok ".device.name == \"$name\""
}

@test "a full disk is an error" {
    run bash -c "oclude --version >/dev/full"
    [ "$status" -eq 1 ]
    contains "$output" "cannot write"
}

# shellcheck disable=SC2016  # the variable is jq's
@test "device measures latencies, transfers and peaks" {
    profile_device() { run -0 --separate-stderr oclude device -d cpu -x 120 --format "$1"; }
    profile_device json
    expect_ok '.device_profile == 1, .device.compute_units >= 1,
        (.peak | keys == ["double_gflops", "float_gflops", "global_gb_s", "local_gb_s"] and all(. > 0)),
        (.latency_ms | del(.profiling_overhead) | length == 4 and all(. > 0)),
        (.device.max_buffer_bytes as $most | .transfer_gb_s | length == 3,
         (.[] | .[0].bytes == 64, .[1].bytes == 256, .[-1].bytes <= $most, all(.gb_s > 0)))'
    # The shipped profile has the same keys.
    diff <(jq -c '[., .peak, .latency_ms, .transfer_gb_s | keys]' <<<"$output") \
        <(jq -c '[del(.architecture, .fitted), .peak, .latency_ms, .transfer_gb_s | keys]' "$ROOT/profiles/h100.json")

    POCL_MEMORY_LIMIT=1 profile_device classic
    [ "${lines[0]}" = "Profiling info for selected OpenCL device:" ]
    contains "$output" $'\n                  command latency - ' $'\n  host-to-device transfer latency - ' \
        $'\ndevice-device bandwidth bandwidth @ 268435456 bytes - '
    [[ $output != *"@ 1073741824 bytes"* ]]
}

@test "--flush-cache leaves the outputs alone" {
    profile "$SAMPLES/stencil.cl" -s 1 --save warm
    profile "$SAMPLES/stencil.cl" -s 3 --save cold --flush-cache
    expect_ok '.flush_cache, (.time_ms.device.samples | length) == 3'
    diff -r warm cold
}

@test "a terminal gets a progress bar for long work, and Ctrl-C ends it" {
    local command="oclude '$CASES/bad/endless_loop.cl' -g 1 --size out=1 -d cpu -x 600"
    run env --default-signal=INT script -qec "$command" /dev/null < <(sleep 4 && printf '\003')
    [ "$status" -eq 130 ]
    contains "$output" " s of at most 600: "
}
