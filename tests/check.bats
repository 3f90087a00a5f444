#!/usr/bin/env bats
# oclude check, and what profiling and explain say about races.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

RACES=$CASES/races
FAULTY=$CASES/check/causes.cl

check() {
    profile check "$@" -g 256 -l 64
}

@test "each case gets its status, address space and lines" {
    local file verdict space places rows=0
    while read -r file verdict space places; do
        echo "$file"
        check "$RACES/$file" </dev/null
        expect '.launch.global == [256], (.args | length > 0), .checks.whole, .checks.device_ms > 0,
            .checks.shadow_bytes > 0, (has("counts") or has("time_ms") | not)'
        if [ "$verdict" = ok ]; then
            expect_ok '.checks.uninitialised == "none", (.checks.races | IN("none", "benign"))'
        else
            expect_failure "$verdict"
            # An uninitialised value is reported where it is stored, and the table has its first use.
            [ "$file" != unset_sum.cl ] || places=6
            expect ".problems[0] | .kind == \"$verdict\", .space == \"$space\", (.lines | sort) == [$places]"
            expect '.error.line == .problems[0].lines[0], .error.file == .problems[0].file'
        fi
        rows=$((rows + 1))
    done < <(tail -n +2 "$RACES/expected.tsv")
    [ "$rows" -eq 13 ]
}

@test "a vector's subscript and a loose cast are faults" {
    check "$CASES/check/vector_subscript.cl"
    expect_failure out-of-bounds
    expect '.error.line == 5'
    check "$CASES/check/loose_cast.cl"
    expect_failure misaligned
    expect '.error.line == 11'
}

@test "a race is shown with both lines, both work-items and the remedy" {
    check "$RACES/no_barrier.cl" -i -t -s 3 --flush-cache
    expect_failure data-race "tile[0]" "Put barrier(CLK_LOCAL_MEM_FENCE)"
    expect '.checks.races == "found", (has("samples") | not), (.problems[0]
        | .object == "tile", .index == 0, .work_items == [[0], [63]], .benign == false)'
    run -1 --separate-stderr oclude check - -d cpu -g 256 -l 64 <"$RACES/no_barrier.cl"
    contains "$output" "data race     <stdin>:5: work-item 0 writes" "remedy        Put barrier" \
        "5 | tile[l] = in[get_global_id(0)];" "6 | out[get_global_id(0)] = tile[63 - l];" "repeat with"
}

@test "a benign race is listed, and fails only with --strict" {
    check "$RACES/same_value.cl"
    expect_ok '.checks.races == "benign", .problems[0].benign'
    check "$RACES/same_value.cl" --strict
    expect_failure data-race "same value"
}

@test "--expect compares the outputs with a file or a number" {
    local launch=("$SAMPLES/lessons/races.cl" -DBARRIER --arg in=iota)
    python -c 'import numpy as np
right = np.arange(256, dtype=np.float32).reshape(4, 64)[:, ::-1].ravel()
np.save("right.npy", right), np.save("short.npy", right[:255]), np.save("near.npy", right + 0.25)'
    check "${launch[@]}" --expect out=right.npy
    expect_ok '.checks.outputs == "expected"'
    check "${launch[@]}" --expect out=near.npy
    expect_failure wrong-output "out[0] is 63, not 63.25"
    expect '.checks.outputs == "wrong", .checks.races == "none"'
    check "${launch[@]}" --expect out=near.npy --atol 0.5
    expect_ok
    check "${launch[@]}" --expect out=63
    expect_failure wrong-output "out[1] is 62"
    check "${launch[@]}" --expect out=short.npy
    expect_failure out-of-bounds "out[255]"
    check "${launch[@]}" --expect oot=1
    expect_failure input-error "'oot'"
}

@test "each kernel of a file is checked, and the worst gives the status" {
    cat "$RACES/reduction.cl" <(echo '__kernel void nothing(int n) {}') >good.cl
    sed 's/void k(/void racy(/' "$RACES/plain_sum.cl" >racy.cl
    check good.cl
    expect '.status == "idle", [.results[].status] == ["ok", "idle"]'
    expect_exit 0
    check - --arg n=7 --save saved < <(cat good.cl racy.cl)
    expect_failure data-race "in 'racy'"
    expect '[.results[] | [.kernel, .status]] == [["k", "ok"], ["nothing", "idle"], ["racy", "data-race"]],
        (.results[1] | arg("n").value == 7)'
    [ -d saved/k/out ]
    [ -d saved/racy/out ]
    check good.cl --arg m=7
    expect_failure input-error "no argument 'm'"
    run -1 --separate-stderr oclude check good.cl racy.cl -d cpu -g 256 -l 64
    contains "$output" "result        ok: nothing was found" "summary       3 kernels" "  racy     data-race"
    run -1 --separate-stderr oclude check good.cl racy.cl -d cpu -g 256 -l 64 --format csv
    contains "$output" ,k,ok, ,nothing,idle, ,racy,data-race,
}

@test "the cause of a fault comes before the fault" {
    check "$FAULTY" -k unset_index --size out=256
    expect_failure uninitialised "'table'"
    check "$FAULTY" -k racy_index --size out=256
    expect_failure data-race "from["
    expect '[.problems[].kind] == ["data-race", "out-of-bounds"]'
    check "$FAULTY" -k unset_step --size out=256 --arg n=5
    expect_failure uninitialised "'step'"
}

@test "a fault of the search is a problem, before a race that did not cause it" {
    check "$FAULTY" -k shifted --size a=256
    expect_failure out-of-bounds "a[256]"
    expect '[.problems[].kind] == ["out-of-bounds", "data-race"], .problems[0].index == 256,
        .launch.local == [64], arg("a").elements == 256'
}

@test "a loop that is only long passes, and one that never ends is the only problem" {
    check "$FAULTY" -k long_loop
    expect_ok '.checks.uninitialised == "none"'
    profile check "$FAULTY" -k endless -g 256
    expect_failure timeout "had not ended"
    expect '[.problems[] | [.kind, .lines]] == [["timeout", [29]]], (has("checks") | not)'
}

@test "a launch that cannot be checked is not ok, and profiling only warns" {
    export OCLUDE_HIDE_EXTENSIONS=cl_khr_int64_base_atomics
    check "$RACES/plain_sum.cl"
    expect_failure unsupported "could not be checked" cl_khr_int64_base_atomics
    profile "$RACES/plain_sum.cl" -g 256 -l 64 -i
    expect_ok '.counts.total > 0, (has("checks") | not), (.warnings[0] | contains("not checked for races"))'
}

@test "profiling and explain keep their status, and tell of the race once" {
    local launch=("$RACES/no_barrier.cl" -g 256 -l 64 -i)
    profile "${launch[@]}"
    expect_ok '.checks == {races: "found", whole: true}, .problems[0].lines == [5, 6],
        (.warnings | length == 1), (.warnings[0] | startswith("a data race: "))'
    run -0 --separate-stderr oclude "${launch[@]}" -d cpu
    contains "$output" "every access in bounds, a data race" "remedy        Put barrier"
    run -0 --separate-stderr oclude -f "${launch[@]}" -d cpu
    [[ $output != *race* ]]
    contains "$stderr" "a data race"
    run -0 --separate-stderr oclude explain "${launch[@]}" -d cpu --html page.html
    contains "$output" "a data race" "6 | out[get_global_id(0)]"
    contains "$(<page.html)" '"races":"a data race"' '"remedy":"Put barrier'
}

@test "trace, export and --unchecked look for no races" {
    local launch=("$RACES/plain_sum.cl" -g 256 -l 64)
    profile trace "${launch[@]}"
    expect_ok 'has("checks") or has("problems") | not'
    profile export "${launch[@]}" -o exported
    expect_ok 'has("checks") or has("problems") | not'
    profile "${launch[@]}" -i --unchecked --size in=256 --size total=1
    expect_ok 'has("checks") or has("problems") | not'
    run -2 oclude check "${launch[@]}" --unchecked
}
