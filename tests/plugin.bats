#!/usr/bin/env bats
# The plugin for opt.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

with_plugin() {
    opt -load-pass-plugin "$BUILD/oclude-count.so" "$@"
}

@test "a module that opt has counted runs, and counts what oclude counts" {
    use_llvm
    for level in -O0 -O2; do
        profile "$KERNELS/plugin.cl" -g 64 -l 16 -i -cl-std=CL2.0 $level --keep kept
        expect_ok 'count("load global") > 0, count("load private") > 0, .counts.calls["llvm.memset"] == 13'
        echo "$output" >oclude.json
        # Optimising afterwards must lose no counter.
        with_plugin -passes='oclude-count,verify,default<O2>' kept/counted.bc -o counting.bc
        llvm-dis counting.bc -o - | sed -E 's/ spir_(func|kernel)//; s/ addrspace\([0-9]\)//g;
            s/= addrspacecast (ptr [^ ]+) to ptr/= freeze \1/; /^target /d' >host.ll
        clang -w host.ll "$KERNELS/plugin_host.c" -o host
        # shellcheck disable=SC2016  # the variables are jq's
        run -0 jq --slurpfile oclude oclude.json '$oclude[0].counts as $wanted | .counts as $counts |
            reduce (.table.rows | to_entries[] | $counts[.key] as $runs | .value.amounts | to_entries[] |
                    select($runs > 0) | .value *= $runs) as $amount ({};
                ($amount.key | sub("[.]"; "\n") / "\n") as $path | setpath($path; getpath($path) + $amount.value)) |
            [., $wanted | [.instructions, .calls, .bytes, .integer_ops]] | {found: .[0], wanted: .[1]}' < <(./host)
        expect '.found == .wanted'
    done
}

@test "the tables can be printed, for every kernel of a module" {
    use_llvm
    clang -c -emit-llvm -target spir64 -O2 -g "$KERNELS/images.cl" -o images.bc
    run -0 --separate-stderr with_plugin -passes='print<oclude-count>' images.bc -S -o same.ll
    expect '.oclude_table == 1, [.rows[].function] - ["sample"] == ["samplers", "lines", "buffers", "volumes", "queries"],
        (some(.rows[] | select(.function == "buffers")) | .amounts["bytes.global_written"] == 16 and .lines[][0] == 31)'
    opt images.bc -S -passes=verify | diff - same.ll
}

@test "an async copy counts once per work-group, and a kernel can read the counters" {
    use_llvm
    cat >k.cl <<'END'
extern __global ulong oclude_counts[];
__kernel void k(__global ulong *out, __local ulong *tile) { async_work_group_copy(tile, out, oclude_counts[0], 0); }
END
    clang -c -emit-llvm -target spir64 -cl-std=CL2.0 -O2 k.cl -o k.bc
    run -0 with_plugin -passes=oclude-count,verify k.bc -S
    contains "$output" "@oclude_counts = addrspace(1) global [3 x i64] zeroinitializer" "@_Z12get_local_idj(i32 2)"
    [[ $output != *@oc_* ]]
}

@test "a module for another target, or one that counts already, is refused" {
    use_llvm
    clang -c -emit-llvm -target amdgcn -nogpulib "$SAMPLES/vecadd.cl" -o other.bc
    run ! with_plugin -passes=oclude-count other.bc -disable-output
    contains "$output" "compile with -target spir64"
    clang -c -emit-llvm -target spir64 "$SAMPLES/vecadd.cl" -o k.bc
    run ! with_plugin -passes=oclude-count,oclude-count k.bc -disable-output
    contains "$output" "has oclude_counts already"
}
