#!/usr/bin/env bats
# Against the simulator. It reads only clang 14's bitcode, so that is what the counts here are of.
load helpers

@test "at -O0, every sample has Oclgrind's counts and the original's output" {
    each_sample counts,outputs -O0
}

@test "at -O2, every sample has Oclgrind's counts and the original's output" {
    each_sample counts,outputs -O2
}

@test "the valid cases make no invalid access under Oclgrind, and have its counts" {
    for name in atomics early_return half_storage image_sampler local_2d_array struct_copy; do
        echo $name
        oracle compare valid,counts "$CASES/valid/$name.cl" -n 256
    done
}

@test "random kernels have Oclgrind's outputs and counts" {
    oracle random_kernels {0..9}
    # These lead PoCL astray through unswitched loops and one-sided barriers.
    oracle random_kernels 81 10105 10191
}

@test "random kernels give Oclgrind's counts when they are lean" {
    OCLUDE_LEAN_FROM=0 oracle random_kernels 3 5
}
