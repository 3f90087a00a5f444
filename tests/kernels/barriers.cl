// Shapes that PoCL compiles wrongly unless the passes step in. Run with -g 64 -l 64 and n = 3.
#define LANE ((int)get_local_id(0))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

// A divergent branch that ends at a join with a path that passed no barrier.
__kernel void open_join(__global int *out, int n)
{
    if (get_group_id(0) < n) {
        SYNC;
        for (int i = 0; i < n; i++)
            SYNC;
        if (LANE >= 48)
            out[LANE] = 1;
    }
}

// The store is reached from a divergent branch, and from a uniform one that skips the loop.
__kernel void shared_arm(__global int *out, int n)
{
    __local int tile[64];
    bool computed = n == 0;
    for (int i = 0; i < n; i++) {
        computed = LANE >= 46 + i;
        if (computed)
            tile[LANE] = i;
        SYNC;
        if (i == n - 1)
            break;
        SYNC;
    }
    if (computed)
        out[LANE] = tile[LANE];
}

// A divergent branch on a known condition, straight after a loop with barriers.
__kernel void lone_branch(__global int *out, int n)
{
    __local int tile[64];
    for (int round = 2; round < n; round++) {
        bool active = LANE < 16 * round - 16;
        if (active)
            tile[LANE] = out[LANE];
        for (int i = 0; i < n; i++) {
            SYNC;
            for (int k = 1; k < n; k *= 2)
                SYNC;
        }
        if (active)
            out[LANE] = tile[LANE] + 1;
        SYNC;
        if (LANE == 63)
            tile[0] = round;
        SYNC;
    }
}

typedef struct {
    int step, sums[2];
} Box;

kernel void outlasting(global int *out, Box box, int trips)
{
    int own = get_global_id(0) + 100 * get_global_id(1), history[4] = {own}, *last = history;
    box.sums[trips & 1] = own;
    for (int i = 0; i < trips && i < 3; i++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        last[1] = *last + own;
        last++;
        box.sums[trips & 1] += own + box.step;
    }
    out[(get_global_id(1) - get_global_offset(1)) * get_global_size(0) + get_global_id(0) - get_global_offset(0)] =
        *last + box.sums[trips & 1];
}
