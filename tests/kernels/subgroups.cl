// For sub-groups of 16, and -l 64.
#define ID get_global_id(0)
#define LANE get_sub_group_local_id()

// The barrier orders the memory that its flags name. The shuffle makes lanes wait, and orders none.
kernel void exchange(global int *out, int flags, int partner)
{
    local int tile[64];
    tile[get_local_id(0)] = ID;
    sub_group_barrier(flags);
    int other = sub_group_shuffle_xor(partner, 1);
    out[ID] = tile[get_local_id(0) ^ other];
}

kernel void some_lanes(global int *out)
{
    if (LANE < 12)
        out[ID] = sub_group_reduce_add(out[ID]);
}

// The upper lanes add what lies past the end, and only the first lane's sum is sound.
kernel void sum_down(global int *out, int writer, int forgetful)
{
    local int tile[64];
    if (LANE != forgetful)
        tile[get_local_id(0)] = 1;
    int sum = tile[get_local_id(0)];
    for (uint step = 8; step > 0; step /= 2)
        sum += sub_group_shuffle_down(sum, step);
    if (LANE == writer)
        out[ID / 16] = sum;
}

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
