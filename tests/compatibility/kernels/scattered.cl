/* It races where `to` repeats an index, and gives the same output whatever the schedule. */
__kernel void scattered(__global int *out, __global const int *to, int zero)
{
    int place = to[get_global_id(0)];
    out[place] = zero * out[place] + 1;
}
