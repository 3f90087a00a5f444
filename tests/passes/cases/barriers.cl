// RUN straight guards
// CHECK barriers: straight
// CHECK site: none
kernel void straight(void)
{
    barrier(CLK_LOCAL_MEM_FENCE);
}

// RUN by_group guards quirks=pocl
// CHECK barriers: branchy
// RUN by_group guards
// CHECK barriers: branchy
// CHECK site: none
kernel void by_group(int n)
{
    if (get_group_id(0) < n)
        barrier(CLK_LOCAL_MEM_FENCE);
}

// RUN by_item guards
// CHECK barriers: state-machine
// CHECK site: barrier +3
kernel void by_item(int n)
{
    if (get_local_id(0) < n)
        barrier(CLK_LOCAL_MEM_FENCE);
}

// RUN early_return guards
// CHECK barriers: state-machine
// CHECK site: barrier +4
kernel void early_return(int n)
{
    if (get_global_id(0) >= n)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
}

// RUN by_group_with_sum guards
// CHECK barriers: branchy
// RUN by_group_with_sum guards quirks=pocl
// CHECK barriers: state-machine
kernel void by_group_with_sum(global int *out, int n)
{
    if (get_group_id(0) < n)
        out[0] = work_group_reduce_add(n);
}

// RUN without guards
// CHECK barriers: none
kernel void without(void)
{
}
