#!/usr/bin/env bats
# The samples against the simulator and against their own uninstrumented selves.
load helpers

each_sample() {
    local samples=("$SAMPLES"/*.cl)
    [ "${#samples[@]}" -ge 8 ]
    for sample in "${samples[@]}"; do
        echo "$sample"
        oracle compare "$@" "$sample" -n 1024
    done
}

@test "at -O0, every sample has Oclgrind's counts and the original's output" {
    each_sample counts,outputs -O0
}

@test "at -O2, every sample has Oclgrind's counts and the original's output" {
    each_sample counts,outputs -O2
}

@test "with the default clang, every sample is valid under Oclgrind and has the original's output" {
    each_sample valid,outputs
}
