#!/usr/bin/env bats
# What each release wrote still opens, goes on and merges, and what it offered is still there.
# tests/compatibility has a folder per release, which its script `record` wrote.
# shellcheck disable=SC2030,SC2031  # the checks that read $output run within a test
load helpers
# shellcheck source=tests/compatibility/uses.bash
source "$BATS_TEST_DIRNAME/compatibility/uses.bash"

RELEASES=("$COMPATIBILITY"/[0-9]*)

setup_file() {
    LD_PRELOAD=$(preloadable fixed_name "$BATS_FILE_TMPDIR")
    export LD_PRELOAD
    unset OCLUDE
}

# each_release CHECK [ARGUMENT...]: in a copy of the release's files; $stored has the originals.
each_release() {
    local stored
    for stored in "${RELEASES[@]}"; do
        echo "release ${stored##*/}"
        mkdir -p "$BATS_TEST_TMPDIR/${stored##*/}"
        cd "$BATS_TEST_TMPDIR/${stored##*/}" || return
        cp -R --no-preserve=mode "$stored/." "$COMPATIBILITY/kernels" .
        "$@"
    done
}

# starts_with_whole_lines FILE: those of the stored one, which ends in a line that was cut short.
starts_with_whole_lines() {
    [ -n "$(tail -c 1 "$stored/$1")" ]
    local whole
    whole=$(head -n -1 "$stored/$1" | wc -c)
    cmp -n "$whole" "$stored/$1" "$1"
}

# The place, status and flops of each row of a dataset, as one line.
rows_of() {
    python - "$1" <<'END'
import csv, json, sys
with open(sys.argv[1], newline="") as file:
    if sys.argv[1].endswith(".csv"):
        rows = [(r["batch_input"], r["batch_part"], r["status"], r["flops"] or "-") for r in csv.DictReader(file)]
    else:
        rows = [(r["batch"]["input"], r["batch"]["part"], r["status"], r.get("counts", {}).get("flops", "-"))
                for r in map(json.loads, file)]
print(", ".join("{}.{} {} {}".format(*row) for row in rows))
END
}

# resumes FILE EARLIER ROWS BATCH...
resumes() {
    run -0 oclude "${@:4}" -o "$1"
    contains "$output" "rows in $1, $2 from before"
    starts_with_whole_lines "$1"
    [ "$(rows_of "$1")" = "$3" ]
    oclude merge "$1" | cmp - "$1"
}

@test "a JSONL dataset that was cut short keeps its rows, and gets the rest" {
    each_release resumes rows.jsonl 3 "0.0 compile-error -, 0.1 compile-error -, 1.0 ok 64, 1.1 ok 128" \
        "${FOLDER_BATCH[@]}"
}

@test "a manifest's CSV dataset that was cut short keeps its rows, and gets the rest" {
    each_release resumes rows.csv 2 "0.0 compile-error -, 1.0 ok 60, 1.1 ok 60" "${MANIFEST_BATCH[@]}"
}

shards_merge() {
    local format header
    for format in csv jsonl; do
        header=$([ $format = csv ] && echo 1 || echo 0)
        oclude merge shards/{1,0}.$format -o old.$format
        cat shards/0.$format <(tail -n +$((header + 1)) shards/1.$format) | cmp - old.$format

        oclude "${SHARDED_BATCH[@]}" --shard 1/2 -o new.$format
        oclude merge shards/0.$format new.$format -o mixed.$format
        [ "$(rows_of mixed.$format)" = "$(rows_of old.$format)" ]
    done
}

@test "stored shards merge with each other, and with a new one" {
    each_release shards_merge
}

verdicts_stay_unknown() {
    oclude "${SHARDED_BATCH[@]}" --shard 1/2 -o new.csv
    oclude merge shards/0.csv new.csv -o mixed.csv
    oclude merge mixed.csv | cmp - mixed.csv
    PYTHONPATH=$ROOT/python python - <<'END'
import csv
from oclude import read_dataset
old, new, mixed = (list(csv.DictReader(open(name))) for name in ("shards/0.csv", "new.csv", "mixed.csv"))
assert old and new and mixed == [dict.fromkeys(new[0], "") | row for row in old] + new
assert {row["races"] for row in new if row["status"] == "ok"} == {"none"}
stored = read_dataset("shards/0.csv")
assert stored.races.isna().all() and stored.checks_whole.isna().all()
assert list(stored.dtypes.index) == list(new[0]) and stored.checks_whole.dtype == "boolean"
END
    run -0 oclude "${MANIFEST_BATCH[@]}" -o rows.csv
    contains "$output" "rows.csv is of version 1" "1 row not checked for races"
}

@test "stored CSV rows keep their cells beside new ones, and get no verdict" {
    each_release verdicts_stay_unknown
}

first_row_is_redone() {
    head -c 200 "$stored/rows.jsonl" >rows.jsonl
    run -0 oclude "${FOLDER_BATCH[@]}" -o rows.jsonl
    contains "$output" "4 rows in rows.jsonl"
}

@test "a JSONL dataset that was cut short in its first row starts again" {
    each_release first_row_is_redone
}

tuning_goes_on() {
    local earlier file
    for file in tuning.jsonl tuning.t4.json; do
        profile tune --replay $file
        expect_ok '.best.configuration.ROUNDS == 1'
    done
    expect '[.results[].status] | sort == ["compile-error", "ok", "ok", "ok", "wrong-output"]'

    earlier=$(head -n -1 tuning.jsonl | jq -sc '.[1:] | map(.index)')
    profile "${TUNING[@]}" --log tuning.jsonl
    expect_ok ".earlier_results == ($earlier | length), .earlier_results == 3, .best.configuration.ROUNDS == 1,
               ([.results[].status] | sort == [\"compile-error\", \"ok\", \"ok\", \"ok\", \"wrong-output\"])"
    starts_with_whole_lines tuning.jsonl
    # Only the leaders are timed again, for the final ranking.
    output=$(jq -sc '.[1:] | map(select(.final | not) | .index)' tuning.jsonl)
    expect 'sort == [range(5)]'
}

@test "a tuning log that was cut short goes on, and it and T4 results replay" {
    each_release tuning_goes_on
}

tuning_keeps_reference() {
    profile "${UNROLLED_TUNING[@]}" --log unrolled.jsonl
    expect_ok '.earlier_results >= 1, [.results[].status] == ["ok", "ok"]'
    profile "${SCATTERED_TUNING[@]}" --evaluations 1
    expect_ok ".reference.repeat | length > 0, . != $(cat scattered.repeat.json)"
    profile "${SCATTERED_TUNING[@]}" --log scattered.jsonl
    expect_ok ".earlier_results == 2, .reference.repeat == $(cat scattered.repeat.json)"
}

@test "a tuning log goes on with its own reference and inputs, where a new run would choose others" {
    each_release tuning_keeps_reference
}

# from_saved COMMAND...: with each argument from its saved file.
from_saved() {
    local file name values=()
    for file in saved/arguments/in/*.npy; do
        name=${file##*/}
        values+=(--arg "${name%.npy}=$file")
    done
    [ ${#values[@]} -eq 16 ]
    "$@" "${values[@]}"
}

saved_files_replay() {
    from_saved oclude "${ARGUMENTS[@]}" -i --save again
    diff -r saved/arguments again
}

@test "saved buffers, structs, images, samplers and scalars give the same files again" {
    each_release saved_files_replay
}

profile_models() {
    # The profile has no cost of a launch, so that was the H100's of its day.
    modelled_with device.json | diff <(jq -c 'del(.launch)' modelled.json) -
}

@test "a stored device profile models the same device" {
    each_release profile_models
}

export_goes_on() {
    mv exported/kernels/arguments/launch.c{.txt,}
    # This also writes the shared files, against which the stored launch must then build.
    profile export "${SCALE[@]}" -g 64 -o exported
    expect_ok
    diff -r -x 'launch.c*' "$stored/exported/kernels/arguments" exported/kernels/arguments
    cmp "$stored/exported/kernels/arguments/launch.c.txt" exported/kernels/arguments/launch.c
    run -0 make -C exported run KERNELS=arguments CFLAGS=-O0
    contains "$output" "sums: all 8 numbers match" "points: all 24 numbers match" "check: passed"

    # The folder still knows the kernel, and that nobody has edited its files.
    output=$(export_arguments -o exported --format json)
    expect '.status == "ok", .export.name == "arguments"'
    run -1 cmp {"$stored"/,}exported/kernels/arguments/in/sums.npy
}

@test "an exported folder takes another kernel, runs the old one, and replaces it without --force" {
    each_release export_goes_on
}

# has_all_of NAME: the file `offered` has every line of the release's list.
has_all_of() {
    [ -s "interface/$1.txt" ]
    run -0 comm -23 <(sort "interface/$1.txt") <(sort "$BATS_TEST_TMPDIR/offered")
    [ -z "$output" ]
}

# still_offers NAME [ARGUMENT...]: a failure prints what is gone.
still_offers() {
    cp -R --no-preserve=mode "$COMPATIBILITY/kernels" .
    "list_$1" "${@:2}" >offered
    each_release has_all_of "$1"
}

@test "every command still has its flags" {
    still_offers flags
}

@test "every variable is still in the manual, and is read" {
    still_offers variables "$ROOT"
    cd "$BATS_TEST_TMPDIR"
    for command in kernel batch; do
        LD_PRELOAD="$LD_PRELOAD $(preloadable getenv_log "$PWD")" oclude $command "${SCALE[@]}" -g 64
    done
    cp getenv.log offered
    each_release has_all_of variables
}

@test "the CSV columns keep their names and places" {
    still_offers columns
}

@test "results and failures keep their JSON keys, types and exit codes" {
    still_offers profile_keys
}

@test "explain, trace and inspect keep their JSON keys" {
    still_offers analysis_keys
}

@test "batch, its rows and merge keep their JSON keys" {
    still_offers batch_keys
}

@test "tune, its log and its T4 results keep their JSON keys" {
    still_offers tune_keys
}

@test "export keeps its JSON keys" {
    still_offers export_keys
}

@test "device keeps its JSON keys" {
    still_offers device_keys
}

python_offers() {
    list_python "$ROOT" "$PWD/device.json" >"$BATS_TEST_TMPDIR/offered"
    has_all_of python
}

@test "the Python functions keep their parameters, defaults and results" {
    each_release python_offers
}

@test "a recording of version 1 gives its report, and replays on this machine" {
    cp -R "$COMPATIBILITY/recording-1" run
    run --separate-stderr oclude report run --format json
    expect_ok '.complete, ([.kernels[] | [.name, .launches, .captured]] | sort) ==
        [["fill", 1, [0]], ["mix_up", 5, [0, 1, 2, 3, 4]], ["zoom", 1, [0]]], all(.kernels[]; .device_ms > 0)'
    run -0 --separate-stderr oclude batch run -i -d cpu
    output=$(jq --slurp . <<<"$output")
    expect 'length == 7, all(.[]; .status == "ok" and (.replay.outputs | IN("equal", "close")))'
}
