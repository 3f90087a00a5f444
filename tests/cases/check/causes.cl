__kernel void unset_index(__global int *out)
{
    int table[4];
    table[0] = 1;
    out[table[get_global_id(0) % 4] - 2] = 1;
}

__kernel void unset_step(__global int *out, int n)
{
    int step;
    if (n > 100)
        step = 1;
    for (int i = 0; i < n; i += step)
        out[get_global_id(0)] += i;
}

__kernel void racy_index(__global int *out)
{
    __local int from[64];
    int l = get_local_id(0);
    from[l] = l;
    int source = from[63 - l];
    out[get_group_id(0) * 64 + source] = l;
}

__kernel void endless(__global volatile int *out)
{
    int last;
    for (uint i = 0; i != 7; i += 2)
        last = out[get_global_id(0)];
    out[get_global_id(0)] = last;
}

__kernel void long_loop(__global int *out)
{
    int sums[2];
    sums[get_global_id(0) % 2] = 0;
    for (int i = 0; i < (get_global_id(0) ? 1 : 100000); i++)
        sums[get_global_id(0) % 2] += 3;
    out[get_global_id(0)] = sums[get_global_id(0) % 2];
}

__kernel void shifted(__global int *a)
{
    a[get_global_id(0)] = a[get_global_id(0) + 1];
}
