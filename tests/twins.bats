#!/usr/bin/env bats
# The warp model against an H100's hardware counters; docs/explain.md says how they were measured.
load helpers

@test "the model agrees with Nsight Compute on the CUDA twins" {
    oracle twins "$KERNELS/twins.cl" "$CASES/twins.tsv" -d cpu
}
