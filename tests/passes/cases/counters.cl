// A counter for each way beyond the first out of a block, and one for idle work-items.
// random_kernels.c holds the sums of the counters against an interpreter's counts.

// RUN straight counters
// CHECK counters: 1 loops=0
kernel void straight(global int *a)
{
    a[0] = 1;
}

// RUN branch_in_loop counters
// CHECK counters: 3 loops=1
kernel void branch_in_loop(global int *a, int n)
{
    for (int i = 0; i < n; i++)
        if (a[i])
            a[i] = 1;
}

// Every group of this launch does the same, so the probe has counted it all.
// RUN same_in_each_group counters global=64 local=16 n=3
// CHECK counters: 0 loops=0
// RUN same_in_each_group counters
// CHECK counters: 2 loops=0
kernel void same_in_each_group(global int *a, int n)
{
    if (get_local_id(0) < n)
        a[0] = 1;
}
