#!/usr/bin/env bats
# The parsers on damaged input: a short, seeded run of each fuzz target, and what fuzzing has found.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

refused() {
    local text=$1
    shift
    run --separate-stderr oclude "$@"
    [[ $status == [12] ]]
    contains "$stderr" "$text"
}

# The rows of a stored dataset, under the given name.
stored() {
    cp "$ROOT/tests/datasets/v1/$1" .
}

@test "each parser keeps its properties on random edits of its seeds" {
    "$ROOT/tests/fuzz/seeds" seeds
    local runs=2000 accepted
    for target in seeds/*; do
        accepted=$(FUZZ_TARGET=${target#*/} "$BUILD/tests/fuzz/mutate" "${FUZZ_SEED:-1}" $runs "$target"/*) || {
            echo "$target, seed ${FUZZ_SEED:-1}: $accepted"
            cat -v input
            return 1
        }
        # Properties are only checked on what is accepted.
        echo "$target: $accepted"
        [ "$accepted" -ge 10 ] && [ "$accepted" -lt $runs ] || return
    done
}

@test "expressions at the ends of their range have Python's value, or none" {
    local twice='[[x, x] for x in [0]]' long deep
    for _ in $(seq 40); do
        twice="[[x, x] for x in $twice]"
    done
    long=$(printf '1+%.0s' $(seq 8000))
    deep=$(printf 'not %.0s' $(seq 4001))
    run -0 "$BUILD/tests/unit/evaluate" '{"least": -9223372036854775808}' <<END
least // -1
least % -1
-least
~least
7 // -1
range()
$twice == $twice
${long}1
${deep}1
END
    [ "${lines[*]}" = "null 0 null 9223372036854775807 -7 null null 8001 false" ]
    refused "step of a range is zero" tune "$SAMPLES/vecadd.cl" --param 'a=range(1, 9, 0)'
}

@test "a range below zero in an unsigned buffer can be repeated" {
    local repeat
    profile_source -i -g 1 --arg a=random:-5:-1 --arg b=random:-3:-3 \
        <<<'__kernel void k(__global uint *a, __global uchar *b) { *a += *b; }'
    expect_ok 'arg("a").contents == "random:-5:-1", arg("b").contents == "253"'
    mapfile -t repeat < <(jq -r '.repeat[]' <<<"$output")
    profile k.cl -i "${repeat[@]}"
    expect_ok
}

@test "a .npy header with a type or an order that does not exist is refused" {
    while IFS='|' read -r descr order named; do
        printf '\x93NUMPY\1\0\x50\0%-80s%64s' "{'descr': '$descr', 'fortran_order': $order, 'shape': (2, 2)}" '' >a.npy
        refused "$named" "$SAMPLES/vecadd.cl" -d cpu --arg a=a.npy
    done <<'END'
<c9|False|its dtype (<c9)
<f1|False|its dtype (<f1)
<f4|1|header is damaged
END
}

@test "a manifest in Latin-1 gets one clear message" {
    printf 'file;sizes\nk.cl;16\xa0384\n' >list.csv
    refused "list.csv, row 2: '16" batch list.csv
    [[ $stderr != *CRITICAL* ]]
}

@test "a dataset whose lines run together or are damaged is refused, and left as it is" {
    stored k.cl
    for out in rows.csv rows.jsonl; do
        stored $out
        tr '\n' '\r' <$out >"mac-$out"
        cp "mac-$out" before
        refused "carriage return" batch k.cl -n 64 -d cpu -o "mac-$out"
        cmp before "mac-$out"
        sed -i '$s/PoCL\|k.cl/\x00/' $out
        refused "NUL bytes" merge $out
    done
    stored rows.jsonl
    sed -i '$s/"sizes": 2/"sizes": 1/' rows.jsonl
    refused "rows.jsonl:2:" merge rows.jsonl
}

@test "a CSV dataset that an editor has emptied gets its header" {
    stored k.cl
    printf '\xef\xbb\xbf\r\n' >rows.csv
    oclude batch k.cl -n 64 -i -d cpu -o rows.csv
    [ "$(cut -d, -f2 rows.csv | xargs)" = "file k.cl" ]
}

@test "stored measurements without a time or a place never win" {
    local header='{"tuning_log": 1, "id": "h1", "options": ""}' record
    for record in '"index": 0, "time_ms": {"median": "9"}' '"index": 0, "time_ms": {"median": -1}' \
        '"time_ms": {"median": 1}'; do
        printf '%s\n' "$header" "{\"configuration\": {\"a\": 1}, \"status\": \"ok\", $record}" >log
        refused "log:2: this is no measurement" tune --replay log
    done
    t4() { echo "{\"schema_version\": \"1.0.0\", \"metadata\": {\"timeunit\": \"us\"}, \"results\": [$1]}" >t4; }
    t4 '{"configuration": {"a": 1}, "invalidity": "runtime", "status": "ok"}'
    refused "none of the 1 configurations" tune --replay t4
    t4 '{"configuration": {"a": 1}}, {"configuration": {"a": 1, "b": 2}}'
    refused "different parameters" tune --replay t4
    t4 '{"configuration": {"a": 1}, "invalidity": "correct", "times": {"runtimes": [3000, -1]}},
        {"configuration": {"a": 2}, "invalidity": "correct", "measurements": [{"name": "time", "value": 2, "unit": "s"}]}'
    profile tune --replay t4
    expect_ok '[.results[].time_ms.median] == [3, 2000]'
}

@test "a T1 file's numbers may have quotes, and nothing else passes for one" {
    edited() { jq ".KernelSpecification.KernelFile = \"$KERNELS/tuning.cl\" | $1" "$CASES/twice.t1.json" >t1.json; }
    edited '.ConfigurationSpace.TuningParameters[1].Values = "[1]" | .KernelSpecification.ReferenceArguments[0].FillValue = 3.005
            | walk(if type == "number" then tostring else . end)'
    profile tune t1.json
    expect_ok 'arg("in").contents == "1.5", arg("n").value == 1024'
    edited '.KernelSpecification.Arguments[0].FillValue = "n/a"'
    refused "FillValue must be a number" tune t1.json
    edited '.ConfigurationSpace.TuningParameters[0].Name = "my group"'
    refused "'my group' is no name" tune t1.json
    edited '.KernelSpecification.Arguments[0].FillValue = null | .KernelSpecification.KernelName = "absent"'
    refused "has no FillValue" tune t1.json
}

@test "a device profile's transfers are checked like its other figures" {
    while IFS='|' read -r part named; do
        printf '\xef\xbb\xbf{"device_profile": 1, %s}' "$part" >gpu.json
        refused "$named" explain "$SAMPLES/vecadd.cl" -d cpu --model gpu.json
    done <<'END'
"latency_ms": {"host_to_device": -1}|latency_ms.host_to_device must be
"transfer_gb_s": {"device_to_host": [{"bytes": 64, "gb_s": "2"}]}|transfer_gb_s.device_to_host must
"transfer_gb_s": {"host_to_device": [{"bytes": 64, "gb_s": 2}, {"bytes": 8, "gb_s": 1}]}|growing bytes
END
}

@test "export opens a folder without a version, and refuses a newer one" {
    local command=(export "$SAMPLES/vecadd.cl" -g 64 -d cpu -o out) ledger=out/.oclude-export.json
    oclude "${command[@]}"
    cp $ledger current
    jq 'del(.version)' current >$ledger
    oclude "${command[@]}"
    [ "$(jq .version $ledger)" -eq 1 ]
    jq '.version = 2' current | tee newer >$ledger
    refused "from a newer oclude" "${command[@]}" --force
    cmp newer $ledger
}
