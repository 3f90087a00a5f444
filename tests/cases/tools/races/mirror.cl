/* The flawed variants are the fastest, and give the right output whatever the schedule. */
#define SOUND 0
#define RACING 1
#define UNSET 2

__kernel void mirror(__global int *out, int zero)
{
    __local int tile[64];
    size_t mine = get_local_id(0);
    int unset[2];
    unset[0] = 1;
    if (FLAW != UNSET)
        unset[1] = 1;
    tile[mine] = 1;
    /* Only one work-group lacks the barrier. */
    if (FLAW != RACING || get_group_id(0) != 2)
        barrier(CLK_LOCAL_MEM_FENCE);
    for (volatile int i = 0; i < (FLAW == SOUND ? 20000 : 0); i++) {
    }
    out[get_global_id(0)] = 7 + zero * (tile[63 - mine] + unset[mine % 2]);
}
