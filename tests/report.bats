#!/usr/bin/env bats
# oclude report: exact figures from recordings that the tests write, and then real hosts.
# shellcheck disable=SC2016  # the variables in quotes are jq's
load helpers

# Writes the recording `run`. The standard input is Python, with a process `p`, and its kernel `k`.
synthesise() {
    rm -rf run
    PYTHONPATH=$ROOT/tests/oracle python -c "
from synthetic import *
with Recording('run') as r:
    p = r.process()
    k = p.kernel('k')
$(sed 's/^/    /')"
}

report() {
    run --separate-stderr oclude report run --format json "$@"
}

# found KIND...: exactly these findings, in this order.
found() {
    report
    expect_ok "([.findings[].kind] | join(\" \")) == \"$*\""
}

# record_habit HABIT [OPTION...]: what the host measured itself goes into own.json.
record_habit() {
    oclude record -o run "${@:2}" -- /usr/bin/python3 "$ROOT/tests/hosts/report_habits.py" "$1" >own.json
}

NEAR='def near(b): (. - b | fabs) < 1e-9;'

@test "kernels come by share, one row per name, and captured launches stay out of the median" {
    synthesise <<'EOF'
other = r.program("kernel void k() { }")
p.launch(k, 0, 9000, capture="kept")
for i, us in enumerate((1000, 2000, 3000, 6000)):
    p.launch(p.kernel("k", other, 128, 32) if i else k, 10000 * (i + 1), 10000 * (i + 1) + us)
p.launch(p.kernel("once"), 60000, 123000, capture="kept")
p.kernel("unused")
EOF
    report
    expect_ok '.schema == 1, .complete, [.kernels[].name] == ["once", "k"], [.kernels[].share] == [0.75, 0.25],
        .next == "oclude explain run -k once", .recorder.disturbed_launches == 2, .warnings == null'
    expect "$NEAR"'.kernels[1] | .launches == 5, .device_ms == 21, .median_ms == 2.5, .min_ms == 1, .max_ms == 6,
        (.spread_ms | near(1.4826)), .samples == 4, .disturbed == false, .captured == [0], .programs == 2,
        (.sources | unique | length) == 2, .source == .sources[0], .not_captured[0].launches == 4,
        .shapes == [{global: [128], local: [32], launches: 3, device_ms: 11, median_ms: 3},
            {global: [64], launches: 2, device_ms: 10, median_ms: 1}]'
    expect '.kernels[0] | .median_ms == 63, .disturbed, .spread_ms == null'
    [ "$(cat "$(jq -r '.kernels[1].source' <<<"$output")")" = "kernel void k() {}" ]
    run -0 oclude report run
    contains "$(tr -s ' ' <<<"$output")" "once 75.0% 63.0 ms 1 *63.0 ms - 64 0" \
        "k 25.0% 21.0 ms 5 2.50 ms 1.48 ms 2 shapes 0"
    [ "${lines[-1]}" = "next          oclude explain run -k once" ]
}

@test "commands without a time are counted and told, and get no zero" {
    synthesise <<'EOF'
p.is_killed = True
p.launch(k, 0, 1000)
p.launch(k, 2000, 3000, ends="untimed")
p.launch(k, 5000, 8000)
p.transfer("read", 100, 8000, 8100, ends="failed")
p.transfer("write", 1 << 30, 8000, 90000)
p.launch(p.kernel("last"), 90000, 90000, ends="never")
EOF
    report
    expect_ok '.complete == false, .findings == [], (.warnings[0] | test("launch 0 of .last."))'
    expect '.kernels[0] | .launches == 3, .untimed == 1, .device_ms == 4, .median_ms == 2, .share == 1'
    expect '.kernels[1] | .unfinished == 1, .device_ms == null, .median_ms == null, .share == null'
    expect '.transfers[1] | .kind == "read", .failed == 1, .device_ms == null, .gb_s == null'
    expect '.devices[0] | .idle_ms == 1, .unknown_ms == 3'
    run -0 --separate-stderr oclude report run
    contains "$output" "ends early" "1 launch whose end the recording lacks (last)" "1 transfer that failed (read)" \
        "1 launch that the driver did not time (k)"
}

@test "a kernel that cannot be replayed says why" {
    synthesise <<'EOF'
p.launch(k, 0, 3000, capture="over budget")
p.launch(k, 3000, 4000)
p.launch(p.kernel("cached", (7, BINARY)), 4000, 6000, capture="kept")
p.launch(p.kernel("fine", r.program("intact")), 6000, 7000, capture="kept")
EOF
    report
    expect_ok '(.kernels[0].no_replay | test("budget of 1 MiB")), (.kernels[1].no_source | test("binary")),
        .kernels[1].source == null, .kernels[2].no_replay == null, .next == "oclude explain run -k fine"'
    echo changed >"$(jq -r '.kernels[2].source' <<<"$output")"
    run -0 oclude report run
    contains "$output" "k cannot be replayed" "--budget" "cached cannot be replayed" "--refuse-binaries" \
        "warning: the recording is damaged" "next          oclude record -o run --refuse-binaries -- host"
}

@test "transfers, builds and the idle time of each device add up" {
    synthesise <<'EOF'
first, second = p.queue, p.new_queue()
p.build(r.program(), 0, 5000)
p.transfer("write", 4_000_000, 10000, 12000)
p.launch(k, 12000, 20000)
p.queue = second
p.launch(k, 15000, 22000)
p.build(r.program("bad"), 21000, 26000, status=-11)
p.transfer("create", 500, 27000, 29000)
p.transfer("write", 2_000_000, 33000, 34000, at=30000)
p.transfer("map", 64, 34000, 35000)
p.queue = p.new_queue("other chip")
p.launch(k, 36000, 37000)
EOF
    report
    expect_ok '[.transfers[] | [.kind, .count, .bytes, .device_ms, .host_ms, .gb_s]] ==
            [["write", 2, 6000000, 3, null, 2], ["map", 1, 64, 1, null, null], ["create", 1, 500, null, 2, null]],
        [.builds[] | [.count, .host_ms, .failed, .kernels]] == [[1, 5, 0, ["k"]], [1, 5, 1, []]],
        [.devices[] | [.name, .span_ms, .busy_ms, .idle_ms]] == [["chip", 25, 14, 11], ["other chip", 1, 1, 0]],
        .devices[0].idle == {building_ms: 4, creating_ms: 2, queued_ms: 3, other_ms: 2}, .duration_ms == 37'
}

@test "the recorder's own time is not idle time" {
    synthesise <<'EOF'
p.launch(k, 0, 1000)
p.build(r.program(), 2000, 6000)
p.launch(k, 11000, 12000, capture="kept", at=10000, copied=14000)
p.launch(k, 20000, 21000, capture="kept")
p.launch(k, 32000, 33000)
p.wait(34000, 37000, "recorder")
p.launch(k, 38000, 39000)
EOF
    report
    # 1 ms before the first captured launch and 2 after it, and all 11 after the one whose copies have no end.
    expect_ok '.recorder.host_ms == 3,
        (.devices[0] | .busy_ms == 5, .left_out_ms == 17, .idle.building_ms == 4, .idle_ms == 17)'
}

@test "rebuilds are found within a process and across processes, but not for other devices or sources" {
    synthesise <<<'for i in range(4): p.build(r.program(), 10000 * i, 10000 * i + (2000 if i else 9000))'
    found rebuilds
    expect '.findings[0] | .saving_ms == 6, (.message | test("built 4 times")), (.remedy | test("once"))'
    synthesise <<<'for i in range(4): r.process().build(r.program(), 1000 * i, 1000 * i + 5000)'
    found rebuilds
    expect '.findings[0] | .saving_ms == 7, (.remedy | test("clCreateProgramWithBinary"))'
    synthesise <<'EOF'
for i in range(4):
    p.new_queue(f"chip {i}")
    p.build(r.program(), 10000 * i, 10000 * i + 2000)
    p.build(r.program(f"variant {i}"), 10000 * i + 2000, 10000 * i + 4000)
    r.process().build((7, BINARY), 10000 * i, 10000 * i + 2000)
    r.process().build(r.program("bad"), 10000 * i, 10000 * i + 2000, status=-11)
EOF
    found
}

# loop SIZE READ WRITTEN: ten rounds of a launch, a read and a write, whose hashes depend on `i`.
loop() {
    synthesise <<EOF
for i in range(1, 11):
    p.launch(k, 10000 * i, 10000 * i + 5000)
    p.transfer("read", $1, 10000 * i + 5000, 10000 * i + 6000, contents=$2)
    p.transfer("write", $1, 10000 * i + 6000, 10000 * i + 8000, contents=$3)
EOF
}

@test "data that goes back unchanged or is sent again is found, unless it is tiny" {
    loop 65536 i i
    found round-trip
    expect '.findings[0] | .saving_ms == 20, (.message | test("^10 uploads sent back unchanged.* 640 KiB"))'
    loop 65536 i 'i * (i < 4)'
    found round-trip
    expect '.findings[0] | .saving_ms == 6, (.message | test("^at least 3 uploads.* 3 of the 10"))'
    loop 65536 i 99
    found round-trip
    expect '.findings[0] | .saving_ms == 18, (.message | test("^9 uploads sent the same data"))'
    loop 65536 i 'i + 100'
    found
    loop 65536 0 0
    found
    loop 16 i i
    found
    synthesise <<'EOF'
for i in range(6): p.transfer("write", 65536, 1000 * i, 1000 * i + 900, contents=5)
p.launch(k, 10000, 20000)
EOF
    found
}

# rounds KERNEL_US HOST_US EVERY: the device starts 30 us after each call, and a wait takes 10 more.
rounds() {
    synthesise <<EOF
now = free = 0
for i in range(101):
    start = max(now + 30 + 90000 * (i == 5), free)
    free = start + $1
    p.launch(k, start, free, at=now)
    if i % $3 == 0:
        p.wait(now + 1, free + 10)
        now = free + 10
    now += $2
EOF
}

@test "a wait after each launch is found only if the launch is small and the wait costs" {
    rounds 20 5 1
    found blocking
    expect "$NEAR"'.findings[0] | (.saving_ms | near(99 * 0.045)), (.message | test("each of 99 "))'
    rounds 20 5 10
    found
    rounds 5000 5 1
    found
    rounds 800 5 1
    found
    rounds 20 5000 1
    found
    synthesise <<'EOF'
for us in range(0, 1000, 25):
    p.launch(k, us + 18, us + 19, at=us, returns=us + 22)
    p.wait(us + 23, us + 23)
EOF
    found blocking
}

@test "transfers that outweigh the kernels are found, and findings come largest first" {
    synthesise <<'EOF'
for i in range(3): p.build(r.program(), 1000 * i, 1000 * i + 1000)
for i in range(1, 5):
    p.transfer("write", 1 << 20, 10000 * i, 10000 * i + 5000, contents=5)
    p.launch(k, 10000 * i + 5000, 10000 * i + 7500)
EOF
    found round-trip transfers rebuilds
    expect '[.findings[].saving_ms] == [15, null, 2], (.findings[1].message | test("20.0 ms, 2.00 times"))'
    synthesise <<'EOF'
p.transfer("copy", 1 << 20, 0, 50000)
p.transfer("write", 1 << 20, 50000, 59000)
p.launch(k, 60000, 70000)
EOF
    found
}

@test "CSV has a row per kernel, and text stays text" {
    synthesise <<'EOF'
p.launch(k, 0, 3000, capture="kept")
p.launch(k, 3000, 6000, capture="kept")
p.launch(p.kernel('=a,"b"'), 6000, 8000)
p.launch(p.kernel("lost"), 8000, 9000, ends="failed")
EOF
    oclude report run --format csv >rows.csv
    python - <<'EOF'
import csv
rows = [[row[key] for key in ("name", "launches", "device_ms", "share", "captured", "global")]
        for row in csv.DictReader(open("rows.csv"))]
assert rows == [["k", "2", "6.0", "0.75", "0 1", "64"], ["'=a,\"b\"", "1", "2.0", "0.25", "", "64"],
                ["lost", "1", "", "", "", "64"]], rows
EOF
}

@test "the trace has every command, and those that overlap get tracks of their own" {
    synthesise <<'EOF'
p.build(r.program(), 0, 500)
p.queue = p.new_queue(is_out_of_order=True)
for i in range(3): p.launch(k, 1000 + 100 * i, 1250.5 + 100 * i, at=900 + i)
p.wait(910, 1500)
p.launch(p.kernel('a"\\\n'), 1600, 1700, ends="never")
r.process().transfer("read", 4096, 1000, 1100, at=990, blocks=1110)
EOF
    oclude report run --chrome trace.json
    run -0 oracle trace_events trace.json
    expect '[.[] | select(.cat == "kernel") | [.name, .ts, .dur, .args.launch]] ==
            [["k", 1000, 250.5, 0], ["k", 1100, 250.5, 1], ["k", 1200, 250.5, 2]],
        ([.[] | select(.cat == "kernel") | .tid] | unique | length) == 3,
        [.[] | select(.cat == "wait" or .cat == "build") | [.name, .dur, .track]] ==
            [["build", 500, "thread 100"], ["clFinish", 590, "thread 100"], ["blocking read", 120, "thread 101"]],
        (.[-1] | .name == "enqueue a\"\\\n", .args.unfinished, .dur == null),
        [.[] | select(.cat == "transfer") | [.args.bytes, .process]] == [[4096, "host (process 101)"]]'
    for option in --chrome --html; do
        report $option missing/out
        expect_failure input-error "cannot write missing/out"
    done
    report --chrome /dev/full
    expect_failure input-error "cannot write /dev/full"
}

@test "a recording without a launch opens and says why, and another folder is refused" {
    oclude record -o run -- true
    report --html page.html --chrome trace.json
    expect_ok '.kernels == [], .transfers == [], .builds == [], .findings == [], .duration_ms == null,
        (.no_kernels, .warnings[0] | test("true never called OpenCL"))'
    [ "$(oracle trace_events trace.json)" = "[]" ]
    run -0 --separate-stderr oclude report run
    contains "$output" "never called OpenCL"
    run --separate-stderr oclude report "$SAMPLES" --format json
    expect_failure input-error "is no recording"
}

@test "a good host's figures are those that it measured itself, and it gets no finding" {
    record_habit good
    found
    expect "$NEAR $(cat own.json)"' as $own | [.kernels[] | [.name, .launches, .captured]] ==
            [["heavy", 6, [0]], ["light", 62, [0, 60]]],
        (some(.kernels[]) | .name as $name | .device_ms | near($own[$name] | add)),
        (.kernels[0].median_ms | near($own.heavy[1:] | sort | .[2])),
        [.transfers[] | [.kind, .count, .bytes]] == [["write", 4, 262144], ["read", 3, 196608]],
        (some(.transfers[]) | .kind as $kind | .device_ms | near($own[$kind] | add)),
        [.builds[].count] == [1], .exit_status == 0, .complete'
    contains "$(cat "$(jq -r '.kernels[0].source' <<<"$output")")" "void heavy"
}

@test "a host's pause is idle time, and the hashing of its data is not" {
    record_habit transfers --times-only
    report
    expect_ok '.recorder.host_ms > 0.5, .devices[0].left_out_ms > 0.5'
    record_habit pause --times-only
    report
    expect_ok '.devices[0].idle.other_ms >= 499, (.kernels[0].no_replay | test("--times-only"))'
}

@test "each bad habit of a real host is found" {
    for habit in rebuilds round-trip blocking transfers; do
        record_habit "${habit/-/_}"
        report
        expect_ok "any(.findings[]; .kind == \"$habit\")"
    done
}

@test "a real queue out of order gives a valid trace" {
    record_habit overlap --times-only
    oclude report run --chrome trace.json
    run -0 oracle trace_events trace.json
    expect "([.[] | select(.name == \"heavy\") | .dur * 1000 | round] | sort) ==
        ($(cat own.json) | .heavy | map(. * 1e6 | round) | sort)"
}

@test "the page works in a browser, with explanations, and stays small for many launches" {
    record_habit good
    run -0 --separate-stderr oclude report run --html real.html -d cpu
    contains "$stderr" "explaining heavy (1 of 2)" "explaining light (2 of 2)"
    synthesise <<'EOF'
odd = p.kernel("<b>&</script><script>window.injected = 1</script>", r.program("kernel void k() { missing(); }"))
p.launch(odd, 0, 1000000, capture="kept")
for i in range(50000): p.launch(k, 1000000 + 20 * i, 1000010 + 20 * i)
for i in range(20): p.launch(p.kernel(f"k{i}"), 2000000 + i, 2000001 + i)
EOF
    report --html long.html -d cpu
    expect_ok '.warnings[0] | test("has no explanation: compile-error")'
    [ "$(stat -c %s long.html)" -lt 1500000 ]
    oracle page --report real.html long.html
}

@test "the page bounds its explanations, and names what it left out" {
    synthesise <<'EOF'
for i in range(43): p.launch(p.kernel(f"k{i}", r.program("not OpenCL")), 100 * i, 99 * i + 90, capture="kept")
EOF
    report --html page.html -d "no such device"
    expect_ok '.warnings[-1] | test("leaves [0-9]+ of the 43 kernels unexplained")'
    [[ $stderr != *"explaining k40"* ]]
    contains "$(cat page.html)" "oclude explain run -k k42" "The page explains only"
    report --html page.html --no-explanations
    expect_ok '.warnings == null'
    [ -z "$stderr" ]
}
