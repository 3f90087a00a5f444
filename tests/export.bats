#!/usr/bin/env bats
# oclude export: the folders that it writes, built and run without it.
load helpers

export_to() {
    local folder=$1
    shift
    profile export "$@" -o "$folder"
}

# Without oclude on the PATH, and with every warning an error.
make_run() {
    local folder=$1
    shift
    run env -u MAKEFLAGS PATH=/usr/bin:/bin make -s -C "$folder" \
        CFLAGS='-Wall -Wextra -Wpedantic -Werror' run "$@"
}

expect_passed() {
    [ "$status" -eq 0 ]
    [ "$(grep -c '^  check: passed$' <<<"$output")" -eq "$1" ]
    [ "$(grep -cE '^  device time: [0-9.e-]+ ms' <<<"$output")" -eq "$1" ]
}

# poke FILE.npy STATEMENT: changes the array `a`.
poke() {
    python -c "import numpy; a = numpy.load('$1', mmap_mode='r+'); $2; a.flush()"
}

snapshot() {
    (cd "$1" && find . | sort && find . -type f -exec cksum {} + | sort)
}

@test "every sample exports into one folder, which builds, runs and passes wherever it is moved" {
    local samples=("$SAMPLES"/*.cl)
    for sample in "${samples[@]}"; do
        export_to out "$sample"
        expect_ok '(.export.outputs | length > 0), .export.may_vary == null, .counts.total > 0'
    done
    mv out "moved away"
    make_run "moved away"
    expect_passed "${#samples[@]}"
    [[ $output != *"another device"* ]]
    cmp "$SAMPLES/vecadd.cl" "moved away/kernels/vecadd/kernel.cl"
}

@test "the program prints buffers, chooses devices, and fails once the kernel is changed" {
    export_to out "$SAMPLES/vecadd.cl" --arg a=iota --arg b=ones
    expect_ok '.export.outputs == ["c"], (.export.files | index("kernels/vecadd/in/a.npy"))'
    make_run out ARGS='--print -r 3 -d cpu'
    expect_passed 1
    contains "$output" $'\na[7] = 7\n' $'\nc[4095] = 4096\n' "median of 3" "c: all 4096 numbers match"

    run out/kernels/vecadd/bench -d "no such device"
    [ "$status" -eq 1 ]
    contains "$output" "-p 0 -d 0" "none of these devices"
    run out/kernels/vecadd/bench -r 0
    [ "$status" -eq 2 ]

    sed -i 's/a\[i\] + b\[i\]/a[i] - b[i]/' out/kernels/vecadd/kernel.cl
    make_run out
    [ "$status" -ne 0 ]
    contains "$output" "c: 4096 of 4096 numbers differ; c[0] is -1 and was 1" "check: FAILED"

    truncate -s -4 out/kernels/vecadd/in/a.npy
    run out/kernels/vecadd/bench
    [ "$status" -eq 1 ]
    contains "$output" "in/a.npy does not hold the 16384 bytes"
}

@test "structs, images, samplers and local memory export, and only real differences count" {
    export_to out "$KERNELS/export.cl" -k everything -g 16 -l 4 --arg check=1,2,30 --arg EOF=2 \
        --arg plane=CL_RGBA,CL_UNORM_INT8 \
        --arg CL_TRUE=CLK_NORMALIZED_COORDS_TRUE,CLK_ADDRESS_REPEAT,CLK_FILTER_LINEAR
    expect_ok '.export.outputs == ["arguments", "size", "out"]'
    make_run out ARGS=--print
    expect_passed 1
    contains "$output" "arguments[0].marks[1] = 33" "size[1] = inf" "size[3] = 6" \
        "arguments: all 112 numbers match"

    cd out/kernels/everything
    # Padding after the tag, the fourth lane of the position, and a rounding error.
    poke out/arguments.npy 'a.view("u1")[1:16] ^= 255; a.view("u1")[28:32] ^= 255'
    poke out/size.npy 'a[3] = 6.0001'
    run ./bench
    expect_passed 1
    run ./bench --tolerance 0
    [ "$status" -eq 1 ]

    poke out/arguments.npy 'a["marks"][0, 1] += 1'
    poke out/size.npy 'a[0] = 0; a[1] = 1e38; a[3] = 6.01'
    run ./bench
    [ "$status" -eq 1 ]
    contains "$output" "arguments[0].marks[1] is 33 and was 34" "size: 3 of 16 numbers differ"
}

@test "an output that can depend on the order of atomics is said to, and fails only when strict" {
    export_to out "$KERNELS/export.cl" -k tickets -g 64
    expect_ok '.export.may_vary.ticket, any(.warnings[]; contains("may vary from run to run"))'
    poke out/kernels/tickets/out/ticket.npy 'a[0] = -1'
    make_run out
    [ "$status" -eq 0 ]
    contains "$output" "ticket may vary from run to run" "check: INCONCLUSIVE"
    make_run out ARGS=--strict
    [ "$status" -ne 0 ]
    contains "$output" "check: FAILED"
}

@test "headers and macros come along, whatever they are called, and the local size is written in" {
    # shellcheck disable=SC2016  # make and the shell must not expand it either
    local folder='a "b" $(c) */ ??!'
    mkdir -p "$folder/src" "$folder/common" include
    printf '#pragma once\n#include <util.h>\n#define TWO (ONE + 1)\n' >"$folder/common/util.h"
    echo '#define ONE 1' >include/util.h
    cat >"$folder/src/k.cl" <<'END'
#include "../common/util.h"
// void run(
__kernel void run(__global int *out$)
{
    out$[get_global_id(0)] = TWO * sizeof(TEXT);
}
END
    # shellcheck disable=SC2016
    export_to out "$folder/src/k.cl" -Iinclude '-DTEXT="a\"$(b)*/"' -g 8 -l 4 --fix-local-size
    expect_ok
    rm -r 'a "b"'* include
    make_run out ARGS=--print
    expect_passed 1
    contains "$output" 'out$[7] = 18'
    contains "$(<out/kernels/run/kernel.cl)" '#include "util.h"' '// void run(' \
        '__kernel __attribute__((reqd_work_group_size(4, 1, 1))) void run('

    echo '#define ONE 2' >out/kernels/run/include/2-util.h
    make_run out
    [ "$status" -ne 0 ]
    contains "$output" 'out$[0] is 27 and was 18'
}

@test "what a macro includes is inlined, and a kernel that a macro writes keeps its local size open" {
    echo '#define KERNEL(name) __kernel void name(__global int *out)' >k.h
    printf '#include "k.h"\nKERNEL(made) { out[0] = 7; }\n' >k.cl
    export_to out k.cl -g 1 --fix-local-size
    expect_failure unsupported "reqd_work_group_size(1, 1, 1)"
    export_to out k.cl -g 1
    [ -e out/kernels/made/include/k.h ]

    sed -i 's/"k.h"/HEADER/' k.cl
    export_to out k.cl -g 1 '-DHEADER="k.h"'
    expect_ok
    [ ! -e out/kernels/made/include/k.h ]
    make_run out ARGS=--print
    expect_passed 1
    contains "$output" "out[0] = 7"
}

@test "a kernel of the same name from another file gets a name of its own" {
    cp "$SAMPLES/vecadd.cl" other.cl
    export_to out "$SAMPLES/vecadd.cl"
    export_to out other.cl
    expect_ok '.export.name == "vecadd-2", any(.warnings[]; contains("from another file"))'
    echo '// edited' >>other.cl
    export_to out other.cl
    expect_ok '.export.name == "vecadd-2"'
    cmp other.cl out/kernels/vecadd-2/kernel.cl
    cmp "$SAMPLES/vecadd.cl" out/kernels/vecadd/kernel.cl
}

@test "a user's files and edits stay, unless --force is given" {
    mkdir out
    echo mine >out/Makefile
    echo mine >out/vecadd.sim
    before=$(snapshot out)
    export_to out "$SAMPLES/vecadd.cl"
    expect_failure input-error Makefile --force
    export_to out "$SAMPLES/vecadd.cl" --to oclgrind
    expect_failure input-error vecadd.sim --force
    [ "$(snapshot out)" = "$before" ]

    export_to out "$SAMPLES/vecadd.cl" --force
    expect_ok
    [ "$(<out/Makefile)" != mine ]
    echo '// mine' | tee -a out/main.c >>out/kernels/vecadd/kernel.cl
    before=$(snapshot out)
    export_to out "$SAMPLES/vecadd.cl" --seed 1
    expect_failure input-error kernels/vecadd/kernel.cl
    [ "$(snapshot out)" = "$before" ]

    export_to out "$SAMPLES/histogram.cl"
    expect_ok '.export.kept == ["main.c"]'
    [ "$(tail -1 out/main.c)" = '// mine' ]
}

@test "a failed search or an unsupported launch leaves nothing behind" {
    export_to new/out "$SAMPLES/vecadd.cl" --size a=4 --arg n=4096
    expect_failure out-of-bounds
    export_to new/out "$KERNELS/export.cl" -k everything -g 16 -l 4 --to oclgrind
    expect_failure unsupported "cannot hold images or samplers" CL_TRUE
    [ ! -e new ]
}

@test "oclgrind-kernel finds a race in the exported launch, and none in a sound kernel" {
    export_to out "$KERNELS/export.cl" -k racy -g 16 -l 8 --to oclgrind
    expect_ok '.export.command == "oclgrind-kernel --data-races racy.sim"'
    export_to out "$SAMPLES/reduce.cl" --to oclgrind
    expect_ok '.export.files == ["reduce.sim", "reduce.sim.cl"]'
    cd out
    run oclgrind-kernel --data-races racy.sim
    contains "$output" "Read-write data race at local memory" "shared[i] = i"
    run oclgrind-kernel --data-races reduce.sim
    [ "$status" -eq 0 ]
    [ -z "$output" ]
}

@test "a .sim file gives Oclgrind the very bits that the device had, and the headers" {
    echo '#include <export.cl>' >k.cl
    export_to out k.cl -I"$KERNELS" -k bits -g 8 --arg small=1,2,-3 --arg odd=nan \
        --arg large=18446744073709551615 --arg one.marks=5 --to oclgrind --save saved
    expect_ok
    sed -i '/^# out$/{n;s/>/ dump>/}' out/bits.sim
    simulated=$(cd out && oclgrind-kernel bits.sim | sed -n 's/.* = //p')
    [ "$simulated" = "$(python -c 'import numpy; print(*numpy.load("saved/out/out.npy"), sep="\n")')" ]
    [ "$(sed -n 3,5p <<<"$simulated" | xargs)" = "5 4294967293 4294967295" ]
}
