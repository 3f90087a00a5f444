#!/usr/bin/env bats
# bench/model, which fits the device profile through oclude's own estimate.
load helpers

explain() {
    profile explain "$CASES/warp/patterns.cl" -i -g 65536 -l 64 -k "$@"
    expect_ok
}

@test "a stored launch gets the estimate that explain gives it with the other profile" {
    local figure wanted
    explain bank32
    jq -c . <<<"$output" >row.json
    # Each makes another part the longest.
    for figure in launch_us:50 other_cost:100 shared_cache_gb_s:1 line_cycles:9000 \
        miss_cycles:900000 group_ns:700; do
        echo "{\"device_profile\": 1, \"fitted\": {\"${figure/:/\": }}}" >gpu.json
        explain bank32 --model gpu.json
        wanted=$(part_of_output .estimate.device_ms)
        run -0 reestimate gpu.json <row.json
        expect "(. / $wanted - 1 | fabs) < 1e-12, . > $(jq .estimate.device_ms row.json)"
    done
}

@test "a fit raises the cost of a launch to explain a kernel that took 20 microseconds more" {
    explain unit
    # That file's name puts it among those that are fitted to.
    jq -c '{file: "a", estimate, measured_ms: (.estimate.device_ms + 0.02)}' <<<"$output" >rows.jsonl
    run -0 env OCLUDE="$BUILD/oclude" "$ROOT/bench/model" fit rows.jsonl
    jq '{device_profile: 1, fitted: .}' <<<"$output" >gpu.json
    expect ".launch_us > $(jq .fitted.launch_us "$ROOT/profiles/h100.json")"
    explain unit --model gpu.json
    expect "(.estimate.device_ms / $(jq .measured_ms rows.jsonl) - 1 | fabs) < 0.05"
}
