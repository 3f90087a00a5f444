#!/usr/bin/env bats
# What batch and tune make of expected outputs, logs, T1 files, macros and the checks.
# shellcheck disable=SC2030,SC2031  # the checks that read $output run within a test
load helpers

# The tests share one cache, since compiling is most of their time.
take_case() {
    export XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache
    cp -R "$CASES/tools/$1/." .
    chmod -R u+w .
}

with_oclude() {
    PYTHONPATH=$ROOT/python python -
}

@test "--expect refuses a number that the type cannot hold, and takes 64 bits exactly" {
    take_case expect
    local command=(tune fill.cl -g 64 --param block_size_x=32) number
    for number in 1.9 2147483648 nan; do
        profile "${command[@]}" -k one --expect out=$number
        expect_failure input-error "'out' is of type int"
    done
    for number in 300 -1; do
        profile "${command[@]}" -k top --expect out=$number
        expect_failure input-error "'out' is of type uchar"
    done
    profile "${command[@]}" -k top --expect out=2.55e2
    expect_ok
    profile "${command[@]}" -k odd --expect out=9007199254740993
    expect_ok
    profile "${command[@]}" -k odd --expect out=9007199254740992
    expect_failure wrong-output "is 9007199254740993, not 9007199254740992"
}

@test "rows, their summary and the DataFrame tell of races, and a name stays text" {
    take_case batch
    mv racy.cl =racy.cl
    run -0 oclude batch one.cl =racy.cl -g 64 -l 64 --offset 2 -i -d cpu -o rows.csv
    contains "$output" "ok  3" "1 row with a data race" "1 row with an uninitialised value"
    contains "$(grep racing rows.csv)" ",found,none,true,\"'=racy.cl:1: "
    run -0 oclude merge rows.csv -o merged.csv --format json
    expect '.racing_rows == 1, .uninitialised_rows == 1, .unchecked_rows == 0'
    with_oclude <<'PYTHON'
from oclude import read_dataset
rows = read_dataset("rows.csv")
assert list(rows.races) == ["none", "found", "none"], rows.races
assert list(rows.uninitialised) == ["none", "none", "found"], rows.uninitialised
assert rows.checks_whole.dtype == "boolean" and list(rows.checks_whole) == [True] * 3
assert rows.problem.isna()[0] and rows.problem[1].startswith("=racy.cl:1: ")
assert list(rows.offset) == ["2"] * 3 and list(rows.batch_version) == [3] * 3
PYTHON
}

@test "a row has the doubts about its launch" {
    take_case batch
    oclude batch "$CASES/doubts/one_too_many.cl" -g 1000 -l 64 --pad --arg n=1000 -i -d cpu -o rows.csv
    with_oclude <<'PYTHON'
from oclude import read_dataset
(doubts,) = read_dataset("rows.csv").doubts
assert "one_too_many.cl:" in doubts and doubts[0] != "'", doubts
PYTHON
}

@test "a row that was not checked has no verdict" {
    take_case batch
    run -0 oclude batch one.cl -g 64 -l 64 --size out=64 --unchecked -i -d cpu -o rows.csv
    contains "$output" "1 row not checked for races"
    [[ $(tail -n 1 rows.csv) == *,,,,,,0,,,,,,opencl,,,f* ]]
}

@test "Python's batch passes the command's warnings on" {
    take_case batch
    with_oclude <<'PYTHON'
import pathlib, warnings, oclude
path = pathlib.Path("rows.csv")
assert list(oclude.batch("list.csv", times=False, devices="cpu", output=path)["meta.label"]) == ["small", "large"]
path.write_text(path.read_text().partition(",meta.label")[0] + "\n")
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always", UserWarning)
    rows = oclude.batch("list.csv", times=False, devices="cpu", output=path)
said = [str(warning.message) for warning in caught]
assert len(rows) == 2 and any("lacks some of the manifest's own" in text for text in said), said
PYTHON
}

@test "more shards than Slurm takes by default are submitted, with a warning" {
    take_case batch
    chmod +x mock/*
    PATH=$PWD/mock:$PATH profile batch one.cl -o few.csv --slurm --shards 1001
    expect_ok '.submitted == "0-1000", .warnings == null'
    PATH=$PWD/mock:$PATH profile batch one.cl -o many.csv --slurm --shards 1002
    expect_ok '.submitted == "0-1001", (.warnings[0] | contains("MaxArraySize"))'
}

# The status of each configuration, in their order.
statuses() {
    jq -r '.results | sort_by(.index) | map(.status) | join(" ")' <<<"$output"
}

# as_of_old LOG [FILTER]: prints it without what the oldest logs do not say.
as_of_old() {
    head -n 1 "$1"
    tail -n +2 "$1" | jq -c "del(.basis, .checks, .problems, .macros) | ${2:-.}"
}

MIRROR=(tune mirror.cl -g 256 -l 64 --arg zero=0)

@test "the fastest configurations lose for a race and for an uninitialised value" {
    take_case races
    profile "${MIRROR[@]}" --param FLAW=0,1,2 --log log.jsonl -o t4.json --html page.html
    expect_ok '.best.configuration.FLAW == 0, .best.checks == {races: "none", uninitialised: "none", whole: true}'
    [ "$(statuses)" = "ok data-race uninitialised" ]
    expect '.results[1] | .time_ms == null, .problems[0].object == "tile", (.error.message | contains("tile["))'
    contains "$(cat page.html)" "<td>data-race</td><td>mirror.cl:" "data races: none"
    output=$(cat t4.json)
    expect '[.results[].invalidity] == ["correct", "correctness", "correctness"]'
    for file in log.jsonl t4.json; do
        run -0 oclude tune --replay $file
        contains "$output" "FLAW=1: data-race" "FLAW=2: uninitialised" "data races: none"
    done
}

@test "a log's winner that was never checked loses for its race" {
    take_case races
    profile "${MIRROR[@]}" --param FLAW=0,1 --log log.jsonl
    as_of_old log.jsonl 'select(.status == "ok") | .final = true' >won.jsonl
    run -0 oclude tune --replay won.jsonl
    contains "$output" "-DFLAW=1" "data races: not checked"
    profile "${MIRROR[@]}" --param FLAW=0,1 --log won.jsonl
    expect_ok '.earlier_results == 2, .best.configuration.FLAW == 0, .best.checks.races == "none"'
    [ "$(statuses)" = "ok data-race" ]
}

@test "a reference that races is named, and so is a winner" {
    take_case races
    profile "${MIRROR[@]}" --param FLAW=1,0
    expect_ok '.best.configuration.FLAW == 1, .best.checks.races == "found", .reference.checks.races == "found",
        (.warnings | any(startswith("the reference itself has a data race")), any(startswith("the winner has")))'
}

@test "a winner that could not be checked is not passed off as free of races" {
    take_case races
    export OCLUDE_HIDE_EXTENSIONS=cl_khr_int64_base_atomics
    profile "${MIRROR[@]}" --param FLAW=1 --html page.html
    expect_ok '.best.checks == null, (.best.not_checked | contains("cl_khr_int64_base_atomics")),
        (.warnings | any(startswith("the reference was not checked")), any(startswith("the winner was not checked")))'
    contains "$(cat page.html)" "data races: not checked"
}

@test "a log's result is measured again when a header of its own has changed" {
    take_case resume
    local command=(tune pick.cl -g 1024 -l 64 --param "variant=0,1")
    profile "${command[@]}" --log log.jsonl
    profile "${command[@]}" --log log.jsonl
    expect_ok '.earlier_results == 2, .warnings == null'
    as_of_old log.jsonl >old.jsonl
    echo '#define ROUNDS 1 +' >rounds.h
    for log in log.jsonl old.jsonl; do
        cp $log broken.jsonl
        profile "${command[@]}" --log broken.jsonl
        expect_ok '.earlier_results == 1'
        [ "$(statuses)" = "ok compile-error" ]
    done
    echo '#define ROUNDS 20000' >rounds.h
    for log in log.jsonl old.jsonl broken.jsonl; do
        profile "${command[@]}" --log $log
        expect_ok '.earlier_results == 1, .best.configuration.variant == 0, (.warnings[0] | endswith("set aside: 1"))'
        [ "$(statuses)" = "ok ok" ]
    done
}

# edited FILE FILTER [OPTION...]: tunes a T1 file whose KernelSpecification jq has changed.
edited() {
    jq ".KernelSpecification |= ($2)" "$1" >edited.json
    profile tune edited.json "${@:3}"
}

@test "a T1 file's ValidationMethod is followed" {
    take_case t1
    profile tune sum.json
    expect_failure wrong-output "add up to 16,"
    edited sum.json '.ReferenceArguments[0].ValidationThreshold = 16'
    expect_ok
    profile tune sum.json --atol 0.3
    expect_ok
    profile tune integers.json
    expect_failure wrong-output "is 2, not 1"
    profile tune relative.json
    expect_failure wrong-output "not 1000004"
    edited relative.json '.ReferenceArguments[0].ValidationMethod = "SideBySideRelativeComparison"'
    expect_ok
    edited relative.json '.ReferenceArguments[0] += {ValidationMethod: "SideBySideRelativeComparison", ValidationThreshold: 3e-6}'
    expect_failure wrong-output
}

@test "a log's results do not outlive their ValidationMethod" {
    take_case t1
    edited sum.json '.ReferenceArguments[0].ValidationMethod = "SideBySideComparison"' --log log.jsonl
    expect_ok
    as_of_old log.jsonl >old.jsonl
    for log in log.jsonl old.jsonl; do
        profile tune edited.json --log $log --evaluations 1
        expect_ok '.earlier_results == 1'
        profile tune sum.json --log $log
        expect_failure wrong-output "add up to 16,"
    done
}

@test "a T1 file's Size counts elements of its Type, and another Type is reported" {
    take_case t1
    profile tune size_narrow.json
    expect_failure out-of-bounds
    profile tune size_narrow.json --size out=64
    expect_ok
    profile tune size_wide.json
    expect_ok 'arg("out").elements == 64, .warnings == null'
    edited size_wide.json '.Arguments[0] += {Type: "custom", TypeSize: 32}'
    expect_ok 'arg("out").elements == 128'
    profile tune type.json
    expect_ok '.warnings | length == 2, (.[0] | contains("Type double")), (.[1] | contains("Type int32"))'
}

@test "a T1 file's arguments go by position unless they have the kernel's names" {
    take_case t1
    profile tune unnamed.json
    expect_ok 'arg("out").elements == 64, arg("by").value == 1'
    edited sum.json '.Arguments[0].Name = "result" | .ReferenceArguments[0].TargetName = "result"'
    expect_failure wrong-output "add up to 16,"
    edited size_wide.json '.Arguments |= reverse'
    expect_ok 'arg("by").value == 1, (.warnings[0] | contains("goes by its name"))'
    edited unnamed.json '.Arguments |= reverse'
    expect_failure input-error "argument 1 of the T1 file is a Scalar"
    edited unnamed.json '.Arguments |= .[:1]'
    expect_failure input-error "has 1 Arguments"
}

@test "Kernel Tuner's macros reach the source and its headers, but not its variables" {
    take_case macros
    echo '#include "sizes.cl"' >outer.cl
    for file in sizes.cl outer.cl; do
        profile tune $file -g 64 --param block_size_x=16 --expect out=20
        expect_ok '.best.options | sort == ["-Dblock_size_x=16", "-Dblock_size_y=1", "-Dblock_size_z=1",
            "-Dgrid_size_x=4", "-Dgrid_size_y=1", "-Dgrid_size_z=1"]'
    done
    echo '__kernel void k(__global int *out, int grid_size_x) { out[get_global_id(0)] = grid_size_x; }' >own.cl
    profile tune own.cl -g 64 --param block_size_x=16 --arg grid_size_x=9 --expect out=9
    expect_ok '.best.options == ["-Dblock_size_x=16"]'
}

@test "an unroll factor of 0 builds without its pragma" {
    take_case macros
    profile tune unroll.cl -g 64 -l 64 --param loop_unroll_factor_i=0,2 --expect out=28 --keep kept
    [ "$(statuses)" = "ok ok" ]
    run -1 grep pragma kept/0/kernel.cl
    grep -q pragma kept/1/kernel.cl
    sed -i 's/#pragma.*/__attribute__((opencl_unroll_hint(loop_unroll_factor_i)))/' unroll.cl
    profile tune unroll.cl -g 64 -l 64 --param loop_unroll_factor_i=0 --expect out=28
    expect_ok '.warnings[0] | contains("unroll factor of 0")'
}
