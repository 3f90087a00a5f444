#!/usr/bin/env bats
# What the passes may assume when two arguments are one buffer, one is NULL, or the ids start late.
load helpers

@test "a pointer from memory may go back to the start of the first alias that holds it, and no further" {
    cat >k.cl <<'EOF'
kernel void k(global int *late, global int *whole, global int *out, int pick) {
    global int *volatile ends[2] = {late, whole + 512};
    int i = get_global_id(0);
    out[i] = ends[pick][-1 - i];
}
EOF
    local launch=(-l 64 --arg late=@whole+256 --arg pick=1 --size whole=1024 -i)
    profile k.cl -g 512 "${launch[@]}"
    expect_ok 'count("load global") == 512'
    OCLUDE_LEAN_FROM=0 profile k.cl -g 512 "${launch[@]}" -x 120
    expect_ok 'count("load global") == 512, .counts.lean'
    profile k.cl -g 576 "${launch[@]}"
    expect_failure out-of-bounds 'whole[-64]'
}

@test "a specialised kernel does not trust the fill of a buffer that is written through an alias" {
    OCLUDE_LEAN_FROM=0 profile_source -g 4096 -l 64 --arg flags=0 --arg same=@flags -i -x 120 <<'EOF'
kernel void k(global const int *flags, global int *same, global int *out) {
    size_t i = get_global_id(0);
    same[i] = i == 777;
    if (flags[i])
        out[i] = 1;
}
EOF
    expect_ok 'count("store global") == 4097, .counts.lean'
}

@test "a barrier that depends on what was written through an alias may diverge" {
    profile_source -g 64 -l 64 --arg flags=0 --arg same=@flags --keep kept -i <<'EOF'
kernel void k(global const int *flags, global int *same) {
    if (flags[0] == 0)
        barrier(CLK_GLOBAL_MEM_FENCE);
    same[get_global_id(0) + 1] = 1;
}
EOF
    expect_ok 'count("store global") == 64'
    grep -q 'goto oc_meeting' kept/instrumented.cl
    profile k.cl -g 64 -l 64 --arg flags=0 --keep apart -i
    expect_ok 'count("store global") == 64'
    run ! grep -q 'goto oc_meeting' apart/instrumented.cl
}

@test "a fault is blamed on the values of the buffer, and not on its alias" {
    profile_source -g 64 -l 64 --arg data=-5 --arg index=@data --size out=64 <<'EOF'
kernel void k(global const int *data, global const int *index, global int *out) {
    out[index[get_global_id(0)]] = 1;
}
EOF
    expect_failure out-of-bounds 'That depends on data=-5'
}

@test "a NULL that went through memory is still no buffer" {
    cat >k.cl <<'EOF'
kernel void k(global int *none, global int *some, int pick) {
    global int *volatile both[2] = {none, some};
    both[pick][get_global_id(0)] = 1;
}
EOF
    profile k.cl -g 64 -l 64 --arg none=NULL --arg pick=1 -i
    expect_ok 'count("store global") == 64, arg("some").elements == 64'
    profile k.cl -g 64 -l 64 --arg none=NULL --arg pick=0
    expect_failure out-of-bounds
}

@test "a specialised kernel takes the branches of ids that start late, also where an int wraps" {
    cat >k.cl <<'EOF'
kernel void k(global int *out) {
    size_t id = get_global_id(0);
    if ((int)id < 0)
        out[id - get_global_offset(0)] = 1;
}
EOF
    OCLUDE_LEAN_FROM=0 profile k.cl -g 4096 -l 64 --offset $((2 ** 31 - 4000)) --size out=4096 -i -x 120
    expect_ok 'count("store global") == 96, .counts.lean'
}

@test "a constant address is compared with the private variables that it could mean" {
    profile_source -g 1 -l 1 <<'EOF'
kernel void k(global ulong *out) {
    int a[4] = {1, 2, 3, 4};
    out[0] = (ulong)a;
    out[1] = *(volatile int *)16;
}
EOF
    expect_failure out-of-bounds
}
