// RUN together guards lanes=8
// CHECK barriers: straight
// CHECK site: sub_group +2
// Without a size, they are the driver's.
// RUN together guards
// CHECK barriers: none
// CHECK site: none
kernel void together(int n)
{
    sub_group_reduce_add(n);
}

// RUN by_sub_group guards lanes=8
// CHECK barriers: state-machine
kernel void by_sub_group(int n)
{
    if (get_sub_group_id() == 0)
        sub_group_reduce_add(n);
}

// RUN by_result guards lanes=8
// CHECK barriers: state-machine
kernel void by_result(int n)
{
    if (sub_group_any(n))
        barrier(CLK_LOCAL_MEM_FENCE);
}

// RUN by_sizes guards lanes=8
// CHECK barriers: branchy
kernel void by_sizes(int n)
{
    if (get_num_sub_groups() < get_max_sub_group_size())
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}

// RUN odd_size guards lanes=8
// CHECK error: unsupported: *sub-groups of 24*
__attribute__((intel_reqd_sub_group_size(24))) kernel void odd_size(int n)
{
    sub_group_reduce_add(n);
}
