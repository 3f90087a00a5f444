#!/usr/bin/env bats
# Faults in a kernel are named with their line, object and index, and give no figures.
load helpers

# Reads "KERNEL|STATUS|TEXT" rows. The buffer `a` has 64 elements, as many as there are work-items.
check_faults() {
    while IFS='|' read -r kernel expected named; do
        echo "$kernel"
        profile "$KERNELS/faults.cl" -k "$kernel" -g 64 -l 64 --size a=64 "$@"
        local line
        line=$(grep -n "// $kernel\$" "$KERNELS/faults.cl" | cut -d: -f1)
        expect_failure "$expected" "faults.cl:$line:" "$named"
        expect ".error.line == $line"
    done
}

faults_at_any_level() {
    check_faults "$@" <<'END'
negative|out-of-bounds|reads a[-1] in global memory, before its start
global_write|out-of-bounds|writes a[64] in global memory, but 'a' has 64 elements
local_array|out-of-bounds|writes tile[64] in local memory
local_argument|out-of-bounds|writes a[64] in local memory
private_array|out-of-bounds|writes own[4] in private memory
constant_table|out-of-bounds|reads table[5] in constant memory
vector_load|out-of-bounds|reads a[66]
vector_store|out-of-bounds|writes a[65]
half_store|out-of-bounds|writes a[64]
struct_copy|out-of-bounds|reads a[64]
atomic|out-of-bounds|writes a[64]
async_copy|out-of-bounds|reads a[64]
result_pointer|out-of-bounds|writes a[64]
stored_pointer|out-of-bounds|writes a[64]
chosen_pointer|out-of-bounds|writes a[64]
walking_pointer|out-of-bounds|writes a[64]
null_pointer|out-of-bounds|null
image_write|out-of-bounds|writes the image 'picture' at y = -1
image_read|out-of-bounds|reads the image 'picture' at x = -2
misaligned|misaligned|'a' at byte 4
division|division-by-zero|zero
vector_remainder|division-by-zero|zero
uneven_barriers|barrier-divergence|barrier
early_return|barrier-divergence|barrier
END
}

@test "faults at -O0" {
    faults_at_any_level -O0
    check_faults -O0 <<<'private_constant_index|out-of-bounds|reads own[4] in private memory'
}

@test "faults at -O2" {
    faults_at_any_level -O2
}

@test "endless loops run out of fuel, with or without barriers, and -x is named" {
    for kernel in endless_with_barrier endless_before_barrier endless_goto; do
        profile "$KERNELS/faults.cl" -k $kernel -g 64 -l 64 -x 6
        expect_failure timeout "had not ended" "6 s" \
            "faults.cl:$(grep -n "// $kernel\$" "$KERNELS/faults.cl" | cut -d: -f1):"
    done
}

@test "an empty endless loop, and a load from a constant null, are named" {
    profile_source -g 8 -l 8 -x 20 <<<'__kernel void k(void) { while (true) { } }'
    expect_failure timeout "this loop never ends"
    profile_source -g 8 -l 8 <<<'__kernel void k(__global int *out) { __global int *p = 0; *out = *p; }'
    expect_failure out-of-bounds null
}

@test "a long but finite loop gets the fuel that it needs" {
    profile_source -g 2 -i -x 120 <<'END'
__kernel void k(volatile __global uint *out)
{
    for (uint i = 0; i < 30000000; i++)
        out[get_global_id(0)] = i;
}
END
    expect_ok 'count("store global") == 60000000'
}

@test "a fault in one work-group out of thousands is found" {
    profile_source -g 1048576 -l 64 -i <<'END'
__kernel void k(__global int *out)
{
    out[get_group_id(0) == 5003 ? -1 : get_global_id(0)] = 1;
}
END
    expect_failure out-of-bounds "k.cl:3" "out[-1]"
}

@test "a fault in a header names the header" {
    echo 'int before(__global int *p) { return p[-1]; }' >lib.h
    profile_source <<<$'#include "lib.h"\n__kernel void k(__global int *a) { a[0] = before(a); }'
    expect_failure out-of-bounds "lib.h:1:"
}

@test "a launch that only avoids the fault by doing nothing is not passed off as valid" {
    profile_source <<'END'
__kernel void k(__global const int *in, __global int *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = in[i - 1];
}
END
    expect_failure out-of-bounds "k.cl:5" "in[-1]"
}

@test "a kernel that writes nothing is idle, with figures and a warning" {
    profile_source -g 64 <<<'__kernel void k(__global int *out) { if (get_global_id(0) > 99) *out = 1; }'
    [ "$status" -eq 0 ]
    expect '.status == "idle", count("icmp") == 64, (.warnings[0] | contains("no work-item wrote"))'
}

@test "what the device cannot hold is refused" {
    profile "$SAMPLES/vecadd.cl" --size a=1000000000000
    expect_failure device-limit "global memory for 'a'"
    profile_source -g 17179869184 <<<'__kernel void k(__global int16 *out) { out[get_global_id(0)] = 1; }'
    expect_failure device-limit "cannot grow" "TiB"
    profile k.cl -g 1099511627776
    expect_failure device-limit "2^34"
    profile "$SAMPLES/vecadd.cl" -g 65536 -l 65536
    expect_failure device-limit "smaller -l"
    profile "$SAMPLES/reduce.cl" --size partial=100000000
    expect_failure device-limit "local memory"
}

@test "mutual recursion and a missing definition are compile errors" {
    profile_source -O0 <<'END'
int odd(int n);
int even(int n) { return n ? odd(n - 1) : 1; }
int odd(int n) { return n ? even(n - 1) : 0; }
__kernel void k(__global int *a) { *a = even(*a); }
END
    expect_failure compile-error "k.cl:3" "'even'" recursion
    profile_source <<<'int elsewhere(int); __kernel void k(__global int *a) { *a = elsewhere(1); }'
    expect_failure compile-error "'elsewhere'" "never defined"
}

@test "non-finite outputs and clang's warnings are passed on" {
    profile_source -i <<<'__kernel void k(__global float *out) { int unset; out[0] = log(-1.0f); out[1] == 2; }'
    expect_ok '(.warnings | any(contains("NaN"))), (.warnings | any(contains("k.cl:1:")))'
}

@test "what is only just a fault is found" {
    check_faults -O0 <<'END'
straddling_load|out-of-bounds|reads own[4] in private memory
straddling_start|out-of-bounds|writes a[-1]
first_lane|division-by-zero|zero
half_aligned|misaligned|'a' at byte 8
chosen_trips|barrier-divergence|barrier
END
    check_faults -O2 --size b=1000 <<<'chosen_pointer|out-of-bounds|writes a[64]'
}

@test "the device's limits hold to the byte, and for the whole work-group" {
    cat >k.cl <<'END'
__kernel void table(__constant uchar *in, __global int *out) { *out = *in; }
__kernel void tiles(__local volatile uchar *given, __global int *out)
{
    __local volatile uchar own[64];
    *out = own[*out & 63] + *given;
}
__kernel void stack(__global int *out)
{
    volatile int own[1 << 16];
    *out = own[*out & 0xffff];
}
END
    local constant shared
    run -0 oclude device --list --format json
    constant=$(part_of_output 'first(.devices[] | select(.type == "cpu")).constant_bytes')
    shared=$(part_of_output 'first(.devices[] | select(.type == "cpu")).local_bytes')
    profile k.cl -k table -g 1 -i --size "in=$constant"
    expect_ok
    profile k.cl -k table -g 1 -i --size in=$((constant + 1))
    expect_failure device-limit "constant memory for 'in'"
    profile k.cl -k tiles -g 1 -i --size given=$((shared - 63))
    expect_failure device-limit "the launch needs" "of local memory"
    profile k.cl -k stack -g 32x32 -l 32x32 -i
    expect_failure device-limit "256 MiB of private memory"
}

@test "fuel also ends a loop with a barrier that is left when its condition is true" {
    profile "$KERNELS/faults.cl" -k endless_until_break -g 64 -l 64 -O0 -x 6
    expect_failure timeout "had not ended"
}

@test "an array whose initialiser ends in zeros is measured in its own elements" {
    profile_source -g 64 -i <<'END'
constant short rows[3][20] = {{1, 2}, {3}};
kernel void k(global int *out) { out[get_global_id(0)] = rows[0][get_global_id(0)]; }
END
    expect_failure out-of-bounds "has 60 elements"
}
