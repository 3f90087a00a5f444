#!/usr/bin/env bats
# Every command on CUDA sources, the options that come with them, and the words of the messages.
load helpers

CUDA=$CASES/cuda_commands

# Fails if the text has a word of OpenCL's. Opcodes keep theirs, and a translation is called one.
speaks_cuda() {
    local own found
    own=$(sed -E 's/(load|store) (local|private)|translation into OpenCL C//g' <<<"$1")
    [ -n "$own" ]
    found=$(grep -iE 'work.(item|group)|\b(groups?|local|private|images?|opencl)\b|compute unit|global (id|size)|barrier\(|CLK_|\bget_[a-z]+_|\batom(ic)?_|\bv(load|store)|__(global|kernel|attribute__)\b| -[gl] ' <<<"$own") || return 0
    echo "OpenCL's words: $found"
    return 1
}

@test "--grid and --block give the launch, in both languages" {
    profile "$SAMPLES/stencil.cl" --grid 3,2 --block 16x4 -i
    expect_ok '.launch.global == [48, 8], .launch.local == [16, 4], .launch.source == "user", .repeat[:4] == ["-g", "48x8", "-l", "16x4"]'
    profile "$SAMPLES/stencil.cu" --grid 3 --block 16x4 -i
    expect_ok '.launch.global == [48, 4], .repeat[:4] == ["--grid", "3x1", "--block", "16x4"]'
    profile "$SAMPLES/vecadd.cu" --grid 3 -i
    expect_ok '.launch.global == [3 * .launch.local[0]], .launch.source == "search", count("store global") == .launch.global[0]'
    run -2 oclude "$SAMPLES/vecadd.cu" --grid 3 -n 64
    contains "$output" "--grid and -n both"
}

@test "--shared sizes the dynamic array, and repeat gives the same launch" {
    local launch=("$CUDA/mixed.cu" -k reverse --grid 4 --block 64 -i) repeat args
    profile "${launch[@]}"
    expect_ok 'arg("stage").bytes == 256, arg("stage").source == "search", .repeat[-2:] == ["--shared", "256"]'
    args=$(part_of_output '[.args[] | del(.source)]')
    mapfile -t repeat < <(jq -r '.repeat[]' <<<"$output")
    profile "$CUDA/mixed.cu" -k reverse -i "${repeat[@]}"
    expect_ok "[.args[] | del(.source)] == $args, arg(\"stage\").source == \"user\""
    profile "${launch[@]}" --shared 128
    expect_failure out-of-bounds "stage[63] in shared memory, but 'stage' has 32 elements (with --grid 4 --block 64)"
    for bytes in 0 258; do
        profile "${launch[@]}" --shared $bytes
        expect_failure input-error "whole elements of 4 bytes"
    done
    profile "$SAMPLES/vecadd.cu" --grid 3 --shared 64 -i
    expect_ok '.warnings[0] | contains("--shared is in no figure")'
}

@test "--language overrules the name, and options that the language lacks are refused" {
    profile - --language cuda --grid 3 -i <"$SAMPLES/vecadd.cu"
    expect_ok '.language == "cuda", .options == ["-O2", "--language=cuda"]'
    profile "$SAMPLES/vecadd.cu" --language opencl
    expect_failure compile-error
    profile "$SAMPLES/vecadd.cu" --offset 1
    expect_failure input-error "CUDA has no offset"
    profile inspect "$SAMPLES/vecadd.cu" -cl-std=CL2.0
    expect_failure input-error "-cl-std does not apply"
    profile "$SAMPLES/reduce.cl" --shared 256
    expect_failure input-error "with --size"
    profile - --language cuda --grid 1 --block 64 <<<'__global__ void k(int *a) { a[(int)threadIdx.x - 1] = 1; }'
    expect_failure out-of-bounds "before its start"
    expect '.error.message | contains("offset") | not'
}

@test "inspect lists instances, templates and refused kernels" {
    profile inspect "$CUDA/mixed.cu" -DREFUSED
    expect_ok '[.kernels[].name] == ["ops::scale<float, 2>", "unused", "reverse", "broken", "assembly"]'
    expect '(.kernels[1] | .template, .static_total == null), (.kernels[4].unsupported | contains("assembly"))'
    expect '.kernels[2] | .launch_bounds == 128, [.args[].origin] == [null, "variable", "dynamic-shared"]'
    expect '.kernels[3] | .status == "compile-error", .error.line == 24'
    run -0 oclude inspect "$CUDA/mixed.cu" -DREFUSED
    contains "$output" "with __launch_bounds__(128)" "undeclared identifier 'nothing'" "does not instantiate"
    speaks_cuda "$output"
    profile inspect "$CUDA/mixed.cu" -DREFUSED -k broken
    expect_failure compile-error nothing
    profile inspect "$CUDA/mixed.cu" --emit printed
    expect_ok '.printed | test("Left out.*: unused"), contains("void cuda_reverse(")'
    profile inspect "$CUDA/mixed.cu" --emit ast
    expect_ok '.ast | contains("FunctionTemplate scale")'
}

@test "check takes each instance, and tells of templates without one" {
    profile check "$CUDA/mixed.cu" --grid 4 --block 64 --save saved
    expect_ok '[.results[].kernel] == ["ops::scale<float, 2>", "reverse"], (.warnings[0] | test("^not checked: .*unused"))'
    [ "$(echo saved/*/out/*)" = "saved/cuda_ops__scale_float__2_/out/in.npy saved/cuda_ops__scale_float__2_/out/out.npy saved/reverse/out/a.npy saved/reverse/out/weights.npy" ]
}

@test "faults and their remedies are in CUDA's words" {
    run -1 oclude check "$CUDA/faults.cu" --grid 2 --block 64 -d cpu
    speaks_cuda "$output"
    contains "$output" "2 blocks of 64 threads" "thread 0 of block 0 writes tile[0] in shared memory" \
        "Put __syncthreads() between" "in different blocks" "such as atomicAdd" "use atomicExch" \
        "Shared memory starts with anything" "'sums' in per-thread memory" "memcpy takes any address" \
        "no thread wrote" "of shared memory, and the limit"
    run -1 oclude "$CUDA/mixed.cu" -k reverse --arg stage=1 -d cpu
    contains "$output" "shared memory has no contents; give its size with --shared"
    run -1 speaks_cuda "$(oclude check "$SAMPLES/lessons/races.cl" -g 256 -l 64 -d cpu 2>&1)"
}

@test "the user's own names and lines keep their words" {
    cat >group.cu <<'END'
__global__ void group(float *local) { local[0] += threadIdx.x; } // each work-item
END
    run -1 oclude check group.cu --grid 1 --block 64 -d cpu
    contains "$output" "group in group.cu" "local[0] in global memory" "// each work-item"
}

@test "profiles, explanations, pages and traces are in CUDA's words" {
    local launch=("$CUDA/wasteful.cu" --grid 4 --block 48 -d cpu)
    run -0 oclude "${launch[@]}"
    speaks_cuda "$output"
    contains "$output" "; of a translation into OpenCL C" "__syncthreads 192" "atomicAdd 192" "basic blocks ran"
    run -0 oclude explain "${launch[@]}" --html page.html
    speaks_cuda "$output"
    contains "$output" "neighbouring threads are 128 bytes apart" "shared loads" "ms for a translation"
    run -0 oracle page --text page.html
    speaks_cuda "$output"
    contains "$output" "4 blocks of 48 threads" "as a translation into OpenCL C" "shared memory: banks"
    run -0 oclude trace "${launch[@]}" --item 50
    speaks_cuda "$output"
    contains "$output" "threadIdx 2 in blockIdx 1" "set     i = 50" "set     step = 16" "atomicAdd(&count[0])"
}

@test "--compare takes an instance" {
    profile explain "$CUDA/mixed.cu" -k scale --grid 4 --block 64 -i --compare 'ops::scale<double, 2>'
    expect_ok '.compared.kernel == "ops::scale<double, 2>", .warp.global_load.sectors == 32, .compared.warp.global_load.sectors == 64'
}

@test "tune sets template arguments and shared memory" {
    run -0 oclude tune "$CUDA/tuned.cu" -k 'weigh<TILE>' -g 256 --param TILE=1,2 --param block_size_x=64 \
        --grid-div-x block_size_x,TILE --shared '128 * TILE' -d cpu --keep kept
    speaks_cuda "$output"
    contains "$output" "weigh<TILE> in" "TILE=1 block_size_x=64: out-of-bounds" "median; of a translation" \
        "-Dblock_size_x=64 '--kernel=weigh<2>' --shared=256 --grid 2 --block 64"
    [ -s kept/1/kernel.cu ]
}

@test "a T1 file for CUDA has a grid, symbols and shared memory" {
    profile tune "$CUDA/tuned.t1.json"
    expect_ok '.best.launch == {global: [128], local: [64]}, .checked_against == "expect", .timed_as == "opencl"'
    expect 'arg("weights").contents == "4", arg("stage").bytes == 512, .warnings == null'
}

@test "export writes the translation, which runs and says what it is" {
    run -0 oclude export "$CUDA/mixed.cu" -k reverse --grid 4 --block 64 -d cpu -o out
    contains "$output" "Exported to out, as a translation"
    run -0 oclude export "$CUDA/mixed.cu" -k scale --grid 4 --block 64 -d cpu -o out --fix-local-size
    contains "$(cat out/kernels/reverse/README)" 'translation into OpenCL C of the CUDA kernel "reverse"'
    grep -q 'reqd_work_group_size(64, 1, 1)' out/kernels/cuda_ops__scale_float__2_/kernel.cl
    run -0 make -s -C out run
    contains "$output" "a: all 256 numbers match" "out: all 256 numbers match"
}

@test "batch takes both languages, from folders and manifests" {
    mkdir kernels
    cp "$SAMPLES"/vecadd.{cl,cu} kernels
    touch kernels/header.cuh
    cp "$CUDA/mixed.cu" mixed.txt.c
    cat >list.csv <<'END'
file,kernel,language,grid,block,shared
mixed.txt.c,"ops::scale<float, 2>",cuda,4,64,
mixed.txt.c,reverse,cuda,4,64,512
END
    run -0 oclude batch kernels list.csv --grid 3 -s 1 -d cpu -o rows.csv
    run -0 python -c '
import csv
for row in sorted(csv.DictReader(open("rows.csv")), key=lambda row: row["batch_input"]):
    print(*(row[key] for key in ("kernel", "status", "language", "timed_as", "size", "local_read_bytes")), sep="|")'
    [ "$output" = "vecadd|ok|opencl||grid 3|0
vecadd|ok|cuda|opencl|grid 3|0
ops::scale<float, 2>|ok|cuda|opencl|grid 4|0
reverse|ok|cuda|opencl|grid 4|1024" ]
    grep -q -- '--shared 512' rows.csv
    run -0 --separate-stderr oclude batch kernels --language cuda --grid 3 -i -d cpu
    expect '.file == "kernels/vecadd.cu"'
}

@test "a dataset of version 2 goes on with its own columns" {
    cp "$SAMPLES/vecadd.cl" .
    oclude batch vecadd.cl -n 768,1024 -i -d cpu -o new.csv
    sed -E '1s/,language,.*//; 2{s/,opencl,,,f[0-9a-f]+$//; s/,3,(h[0-9a-f]{16}),/,2,\1,/}; 3d' new.csv >old.csv
    run -0 oclude batch vecadd.cl -n 768,1024 -i -d cpu -o old.csv
    contains "$output" "2 rows in old.csv, 1 from before"
    run -0 python -c '
import csv
print([(row["batch_version"], None in row, "language" in row) for row in csv.DictReader(open("old.csv"))])'
    [ "$output" = "[('2', False, False), ('2', False, False)]" ]
}

@test "each sample has a twin in CUDA, with the same kernels" {
    local sample name twins=0
    for sample in "$SAMPLES"/*.cl "$SAMPLES"/lessons/*.cl; do
        profile inspect "${sample%.cl}.cu"
        expect_ok "(.kernels | length) == $(grep -c __kernel "$sample"), .kernels[].static_total > 0, .warnings == null"
        for name in $(jq -r '.kernels[].name' <<<"$output"); do
            grep -q "\b$name(" "$sample"
        done
        twins=$((twins + 1))
    done
    [ $twins -ge 13 ]
}
