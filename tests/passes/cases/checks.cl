// What the checks watch, what a launch's sizes prove, and which uses may be of unset values.

// RUN rows races proofs until=sharing global=64 local=16 pitch=4
// CHECK shadow: out cell=4 race-free
// RUN rows races proofs until=sharing global=64 local=16 pitch=3
// CHECK shadow: out cell=4
// RUN rows races proofs until=sharing global=64 local=16 pitch=4 out=@in
// CHECK shadow: in cell=4
// CHECK shadow: out cell=4
kernel void rows(global const int *in, global int *out, int pitch)
{
    for (int k = 0; k < 4; k++)
        out[get_global_id(0) * pitch + k] = in[k];
}

// A cell is as wide as the narrowest access. Atomics alone need none.
// RUN cells races until=sharing
// CHECK shadow: wide cell=16
// CHECK shadow: mixed cell=1
// CHECK shadow: tile cell=4 same-in-all-groups
// CHECK shadow: moving cell=4
kernel void cells(global int4 *wide, global int *mixed, global int *counter, local int *tile,
                  local int *moving)
{
    wide[0] = mixed[0] = tile[get_local_id(0)] = moving[get_group_id(0)] = atomic_inc(counter);
    ((global char *)mixed)[9] = 0;
}

// RUN flags races until=races
// CHECK shared: +2 writes releases
// CHECK shared: +4 atomic
// CHECK shared: +5 peeks acquires
// CHECK shared: +7 reads acquires
// CHECK shared: +7 writes acquires
kernel void flags(global int *data, volatile global int *flag)
{
    *data = 1;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_inc(flag);
    while (*flag < 2)
        continue;
    *data = *flag;
}

// RUN all_set races unset until=unset
// CHECK site: none
kernel void all_set(global int *out, int n)
{
    int sum, table[40] = {1, 2}, unused, copy = unused;
    if (n)
        sum = 1;
    else
        sum = table[n];
    *out = sum;
}

// RUN some_unset races unset until=unset
// CHECK site: unset +5
// CHECK site: unset +6
kernel void some_unset(global int *out, int n)
{
    int sum;
    if (n)
        sum = 1;
    out[0] = sum * 2;
    out[sum] = 0;
}

// RUN subscripts strict until=strict
// CHECK site: subscript +3 n
// CHECK site: lane +5 n
kernel void subscripts(global int *out, int n, int4 lanes)
{
    local int tile[2][4], flat[8];
    out[0] = tile[0][n];
    out[1] = flat[n] + (&tile[0][0])[n];
    out[2] = lanes[n];
}
