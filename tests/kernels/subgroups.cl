// For sub-groups of 16, and -l 64.
#define ID get_global_id(0)
#define LANE get_sub_group_local_id()

// Each sub-group sums its values. -DFLAGS=0 orders nothing.
#ifndef FLAGS
#define FLAGS CLK_LOCAL_MEM_FENCE
#endif
kernel void tree(global const int *in, global int *out)
{
    local int sums[64];
    size_t item = get_local_id(0);
    sums[item] = in[ID];
    for (uint step = 8; step > 0; step /= 2) {
        sub_group_barrier(FLAGS);
        if (LANE < step)
            sums[item] += sums[item + step];
    }
    if (LANE == 0)
        out[ID / 16] = sums[item];
}

kernel void across(global const int *in, global int *out)
{
    local int tile[64];
    tile[get_local_id(0)] = in[ID];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = tile[get_local_id(0) ^ 16];
}

// A shuffle makes lanes wait, and orders no memory.
kernel void after_shuffle(global int *out)
{
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    int next = out[ID ^ 1];
    next = sub_group_shuffle_xor(next, 2);
    out[ID] = next;
}

kernel void some_lanes(global int *out)
{
    if (LANE < 12)
        out[ID] = sub_group_reduce_add(out[ID]);
}

// The upper lanes add what lies past the end, and only the first lane's sum is sound.
kernel void sum_down(global const int *in, global int *out, int writer)
{
    int sum = in[ID];
    for (uint step = 8; step > 0; step /= 2)
        sum += sub_group_shuffle_down(sum, step);
    if (LANE == writer)
        out[ID / 16] = sum;
}

kernel void unset_source(global int *out, uint source)
{
    local int tile[64];
    if (LANE != 3)
        tile[get_local_id(0)] = 1;
    out[ID] = sub_group_broadcast(tile[get_local_id(0)], source);
}

// The first sub-group adds up the sums of all.
kernel void group_sum(global const int *in, global int *out)
{
    local int sums[4];
    int sum = sub_group_reduce_add(in[ID]);
    if (sub_group_elect())
        sums[get_sub_group_id()] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_sub_group_id() == 0) {
        sum = sub_group_reduce_add(LANE < 4 ? sums[LANE] : 0);
        if (LANE == 0)
            out[get_group_id(0)] = sum;
    }
}
