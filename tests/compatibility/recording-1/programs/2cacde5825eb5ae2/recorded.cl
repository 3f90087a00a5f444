typedef struct { char scale; long shift; } Line;
kernel void mix_up(global int *out, global const int *in,
                   global const int *extra, local int *tile, Line line)
{
    size_t i = get_global_id(0), own = get_local_id(0);
    tile[own] = in[i] + (extra ? extra[i] : 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = SIGN * line.scale * tile[get_local_size(0) - 1 - own] + line.shift;
}
