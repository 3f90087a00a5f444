// What only some devices have.
#define ID get_global_id(0)

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__kernel void half_arithmetic(__global half *data, __global half4 *wide, half gain)
{
    half x = data[ID];
    data[ID] = x > 0.5h ? x * gain + 0.5h : -x;
    wide[ID] = wide[ID].wzyx * x;
}
#endif

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__kernel void sub_groups(__global const int *in, __global int *out)
{
    int sum = sub_group_reduce_add(in[ID]) + sub_group_broadcast(in[ID], 0);
    if (get_sub_group_local_id() % 4 == 1)
        out[ID] = sum;
}
#endif
