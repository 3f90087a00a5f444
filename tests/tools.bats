#!/usr/bin/env bats
# What batch and tune make of expected outputs, logs, T1 files, macros and the checks.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

# The tests share one cache, since compiling is most of their time.
take_case() {
    export XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache
    cp -R "$CASES/tools/$1/." .
    chmod -R u+w .
}

with_oclude() {
    PYTHONPATH=$ROOT/python python - "$@"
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
from oclude._batch import read_rows
rows = read_rows("rows.csv")
assert list(rows.races) == ["none", "found", "none"], rows.races
assert list(rows.uninitialised) == ["none", "none", "found"], rows.uninitialised
assert rows.checks_whole.dtype == "boolean" and list(rows.checks_whole) == [True] * 3
assert rows.problem.isna()[0] and rows.problem[1].startswith("=racy.cl:1: ")
assert list(rows.offset) == ["2"] * 3 and list(rows.batch_version) == [2] * 3
PYTHON
}

@test "a row that was not checked has no verdict" {
    take_case batch
    run -0 oclude batch one.cl -g 64 -l 64 --size out=64 --unchecked -i -d cpu -o rows.csv
    contains "$output" "1 row not checked for races"
    [[ $(tail -n 1 rows.csv) == *,,,,,,0 ]]
}

@test "Python's batch passes the command's warnings on" {
    take_case batch
    with_oclude <<'PYTHON'
import warnings, oclude
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always", UserWarning)
    rows = oclude.batch("list.csv", times=False, devices="cpu")
said = [str(warning.message) for warning in caught]
assert len(rows) == 2 and any("the column 'label' is ignored" in text for text in said), said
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
