#!/usr/bin/env bats
# The choice of launch and arguments.
load helpers

@test "the samples get the arguments that their hosts would give" {
    profile "$SAMPLES/matmul.cl" -g 96x32 -i
    expect_ok '[arg("m", "n", "k").value] == [32, 96, 96], arg("a").elements == 32 * 96,
               .counts.flops == 2 * 96 * 32 * 96'
    profile "$SAMPLES/reduce.cl" -g 4096 -l 128 -i
    expect_ok '[arg("in", "sums", "partial").elements] == [4096, 32, 128]'
    profile "$SAMPLES/spmv.cl" -g 1024 -i
    expect_ok 'arg("row_start").contents == "iota:8", arg("columns").contents == "random:0:1024"'
}

@test "counts grow with the launch as the algorithm does" {
    for edge in 16 48 256; do
        profile "$SAMPLES/matmul_tiled.cl" -g ${edge}x${edge} -i
        expect_ok ".counts.flops == 2 * $edge * $edge * $edge, .warnings == null"
    done
}

@test "the repeat options give the same launch and counts" {
    for kernel in "$SAMPLES/spmv.cl" "$CASES"/valid/{struct_by_value,struct_padding,image_sampler,typedef_scalar_args}.cl; do
        profile "$kernel" -i --seed 5 --save first
        expect_ok
        counts=$(part_of_output .counts.instructions)
        mapfile -t repeat < <(jq -r '.repeat[]' <<<"$output")
        profile "$kernel" -i "${repeat[@]}" --save second
        expect_ok ".counts.instructions == $counts, .launch.source == \"user\""
        diff -r first second
        rm -r first second
    done
}

@test "scalars, struct fields and index buffers are searched until all is in bounds and runs" {
    for kernel in fixed_array margin parameters_in_buffer struct_fields vector_size small_table \
        divisors modes rectangle linked_list sentinel; do
        echo "$kernel"
        profile "$KERNELS/search.cl" -k $kernel -i
        expect_ok '.counts.blocks.executed == .counts.blocks.total, .counts.lines_never_run == {},
                   .counts.work_items.wrote >= 0.7 * .counts.work_items.total'
    done
}

@test "the local size follows the kernel's arrays and its barriers" {
    profile "$KERNELS/search.cl" -k small_tile -i
    expect_ok '.launch.local == [32], .warnings == null'
    profile "$KERNELS/search.cl" -k large_tile -i
    expect_ok '.launch.local == [512], .warnings == null'
    profile "$KERNELS/search.cl" -k square_tile -i
    expect_ok '.launch.local == [8, 8], .warnings == null'
    profile "$KERNELS/search.cl" -k large_tile -l 64 -i
    expect_ok '.launch.local == [64], (.warnings[0] | contains("no work-item has written"))'
    profile "$KERNELS/search.cl" -k returns_early -g 1024 -i
    expect_ok 'arg("n").value == 1024, count("store global") == 1024'
}

@test "the local size divides the global size, unless --pad rounds that up" {
    profile "$SAMPLES/vecadd.cl" -g 1000 -i
    expect_ok '.launch.global == [1000], 1000 % .launch.local[0] == 0, .launch.local[0] >= 8'
    profile "$SAMPLES/vecadd.cl" -g 1021 -i
    expect_ok '.launch.local == [1], (.warnings[0] | contains("--pad"))'
    profile "$SAMPLES/vecadd.cl" -g 1021 --pad -i
    expect_ok '.launch.global == [1024], .launch.local[0] >= 64'
    profile "$SAMPLES/stencil.cl" -g 100,30 -l 16,16 --pad -i
    expect_ok '.launch.global == [112, 32]'
}

@test "reqd_work_group_size is kept" {
    profile "$CASES/valid/reqd_work_group_size.cl" -n 1000 -i
    expect_ok '.launch == {global: [1024], local: [64], source: "search"}'
    profile "$CASES/valid/reqd_work_group_size.cl" -g 256 -l 32
    expect_failure input-error "local size of 64"
    profile "$CASES/valid/reqd_work_group_size.cl" -g 100
    expect_failure input-error --pad
}

@test "-n spreads over the kernel's dimensions, and a flat -g gets a hint" {
    profile "$KERNELS/search.cl" -k volume -n 32768 -i
    expect_ok '.launch.global == [32, 32, 32], count("store global") == 32768'
    profile "$SAMPLES/stencil.cl" -g 1024 -i
    expect_ok '.launch.global == [1024], (.warnings[0] | contains("2 dimensions"))'
}

@test "what the user sets stays, and lines that never ran are named" {
    profile "$SAMPLES/stencil.cl" -g 32x32 -O0 -i --arg width=2 --size out=5000
    expect_ok 'arg("width").value == 2, arg("out").elements == 5000,
               .counts.work_items.wrote == 64, (some(.counts.lines_never_run[]) | .[:2] == [13, 14])'
}

@test "buffers grow to what a large launch needs" {
    profile_source -g 4194304 -i <<'END'
__kernel void k(__global const uchar *in, __global uchar *out)
{
    size_t i = get_global_id(0);
    out[i / 4] = in[3 * i + 7];
}
END
    expect_ok 'arg("in").elements == 3 * 4194303 + 8, arg("out").elements == 1048576,
               count("load global") == 4194304'
}

@test "a loop gets a bound that takes it round at least four times" {
    profile_source -g 64 -i <<'END'
__kernel void k(__global volatile int *out, int n)
{
    for (int i = 15; i < n; i++)
        out[get_global_id(0)] = i;
}
END
    expect_ok 'arg("n").value >= 15 + 4, count("store global") == 64 * (arg("n").value - 15)'
}

@test "the local size is whole warps, and as large as leaves each compute unit a group" {
    export POCL_MAX_PTHREAD_COUNT=2
    # 240 divides it too.
    profile "$SAMPLES/vecadd.cl" -g 4800 -i
    expect_ok '.launch.local == [192]'
    profile "$SAMPLES/vecadd.cl" -g 512 -i
    expect_ok '.launch.local == [256]'
    profile "$SAMPLES/vecadd.cl" -g 256 -i
    expect_ok '.launch.local == [128]'
}

@test "a row's pitch is the launch's width, though it is taller than wide" {
    profile_source -g 32x96 -i <<'END'
__kernel void k(__global int *out, int pitch)
{
    out[get_global_id(1) * pitch + get_global_id(0)] = 1;
}
END
    expect_ok 'arg("pitch").value == 32, arg("out").elements == 32 * 96'
}

@test "a launch of open size shrinks to fit an array that its global ids index" {
    cat >k.cl <<'END'
constant int table[20] = {1, 2, 3};
kernel void k(global int *out) { out[get_global_id(0)] = table[get_global_id(0)]; }
END
    profile k.cl -i
    expect_ok '.launch.global == [16], count("store global") == 16'
    contains "$output" "k.cl:2: with 4096 work-items it reads table[4095]" "so the search took fewer"
    oclude batch k.cl -i -d cpu -o rows.jsonl
    [ "$(jq -c '[.status, .launch.global]' rows.jsonl)" = '["ok",[16]]' ]
    # What the user asks for stands, and a check is not made on a launch that hides the fault.
    profile k.cl -i -n 4096
    expect_failure out-of-bounds 'table[4095]'
    oclude batch k.cl -i -d cpu -n 4096 -o asked.jsonl || true
    [ "$(jq -r .status asked.jsonl)" = out-of-bounds ]
    profile check k.cl
    expect '.status == "out-of-bounds"'
    sed 's/table\[get_global_id(0)\]/table[1]/' k.cl >right.cl
    run ! oclude compare right.cl k.cl -i -d cpu
    contains "$output" 'table[4095]'
}

@test "a work-group shrinks to fit a constant array that its local ids index" {
    profile_source -g 4096 -i <<'END'
constant int table[8] = {1, 2, 3};
kernel void k(global int *out)
{
    int sum = 0;
    for (int i = 0; i < 12000; i++)
        sum += table[get_local_id(0)] * out[i + 4096];
    out[get_global_id(0)] = sum;
}
END
    expect_ok '.launch.local == [8]'
}

@test "a long loop with a heavy body gets the fuel that its shortest form needs" {
    {
        echo 'kernel void k(global const volatile int *in, global int *out, int rounds) { int sum = 0;'
        echo 'for (int t = 0; t < rounds * 1500; t++) {'
        for i in $(seq 24); do echo "sum += in[$i];"; done
        echo 'out[get_global_id(0)] = sum; } }'
    } >k.cl
    profile k.cl -g 64 -i
    expect_ok 'count("load global") >= 64 * 24 * 1500'
}
