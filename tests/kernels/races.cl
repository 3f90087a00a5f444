/* For groups of 16. Each object has one fault, which `mend` takes away, so one build serves a racy
 * kernel and its correct twin. */
#define N 16
#define IDS size_t i = get_global_id(0) - get_global_offset(0), l = get_local_id(0)

typedef struct {
    int key;
    short low, high;
} Record;

kernel void widths(global int4 *vectors, global Record *fields, global uchar *bytes,
                   global int *stored, global int *loaded, global Record *copied,
                   global int *cleared, global int4 *lanes, global int *out, int mend)
{
    IDS;
    vectors[i] = (int4)(i);
    out[i] = ((global int *)vectors)[4 * i + (mend ? 3 : 4)];
    if (i % 2 && mend)
        fields[i / 2].low = i;
    else
        fields[i / 2].high = i;
    if (i % 2)
        lanes[i / 2].xy = mend ? lanes[0].w : lanes[0].zw.x;
    else
        lanes[i / 2].z = i;
    bytes[mend ? i : i / 2] = i;
    vstore3((int3)(i), 0, stored + (mend ? 3 : 2) * i);
    loaded[2 * i] = vload2(0, loaded + 2 * i + !mend).y;
    copied[i] = copied[mend ? i + get_global_size(0) : i + 1];
    __builtin_memset(cleared + 2 * i, i, mend ? 8 : 9);
}

kernel void fences(global int *shared, global int *far, local int *given, global int *out, int mend)
{
    IDS;
    local int tile[N], rows[2][N], warp[N];
    shared[i] = tile[l] = given[l] = far[i] = i;
    barrier(mend ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);
    out[i] = shared[i ^ 1] + far[i ^ (mend ? 1 : N)];
    rows[1][l] = warp[l] = i;
    barrier(mend ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
    out[i] += rows[1][N - 1 - l] + tile[l ^ 1];
    given[mend ? l : l / 2] = i;
    volatile local int *in_step = warp;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = N / 2; step; step /= 2) {
        if (l < step)
            in_step[l] += in_step[l + step];
        barrier(mend ? CLK_LOCAL_MEM_FENCE : 0);
    }
}

#define WAIT(event) wait_group_events(1, &(event))

kernel void copies(global const int *in, global int *out, global int *sent, int mend)
{
    IDS;
    local int early[N], fenced[N], other[N], awaited[N], source[N], twice[2][N];
    event_t first = async_work_group_copy(early, in, N, 0);
    async_work_group_copy(fenced, in, N, first);
    int sum = mend ? 0 : early[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += mend ? 0 : fenced[l];
    WAIT(first);
    sum += early[l ^ 1] + fenced[l ^ 1];

    event_t both[2] = {async_work_group_copy(awaited, in, N, 0),
                       async_work_group_strided_copy(other, in, N, 2, 0)};
    WAIT(both[mend]);
    sum += other[l];
    WAIT(both[!mend]);

    event_t next = async_work_group_copy(twice[0], in, N, 0);
    for (int trip = 0; trip < 40; trip++) {
        event_t current = next;
        next = async_work_group_copy(twice[~trip & 1], in + trip, N, 0);
        WAIT(current);
        sum += twice[(trip + !mend) & 1][l ^ 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    WAIT(next);

    source[l] = out[i] = sum + awaited[l];
    barrier(mend ? CLK_LOCAL_MEM_FENCE : 0);
    next = async_work_group_copy(sent + (mend ? i - l : 0), source, N, 0);
    WAIT(next);
}

kernel void lone_copy(global int *out, int mend)
{
    local int tile[N];
    for (int k = 0; k < N; k++)
        tile[k] = k;
    event_t sent = async_work_group_copy(out + N * get_group_id(0), tile, N, 0);
    event_t none = 0;
    wait_group_events(1, mend ? &sent : &none);
}

kernel void atomics(global int *written, volatile global int *read, global float *total,
                    global int *out, int mend)
{
    IDS;
    local int count;
    if (l == 0)
        count = 0;
    barrier(mend ? CLK_LOCAL_MEM_FENCE : 0);
    atomic_inc(&count);
    atomic_inc(written);
    if (i == 0)
        written[mend] = 0;
    atomic_inc(read);
    out[i] = read[mend];
    float seen;
    do
        seen = *total;
    while (atomic_cmpxchg((global int *)total, as_int(seen), as_int(seen + 1)) != as_int(seen));
    if (!mend)
        out[i] += *total;
}

/* The last work-group to finish adds up what the others have left. */
kernel void hand_over(global int *parts, global int *done, global int *flag, int mend)
{
    *flag = mend ? 1 : get_global_id(0);
    if (get_local_id(0) > 0)
        return;
    parts[get_group_id(0)] = 1;
#ifndef NO_FENCE
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
    if (atomic_inc(done) == get_num_groups(0) - 1)
        for (int k = 0; k < get_num_groups(0) - 1; k++)
            parts[get_num_groups(0)] += parts[k];
}

/* A write covers a later read of the same element, until the next barrier. */
kernel void own_write(global int *out, int mend)
{
    IDS;
    local int later[N], same, kept;
    later[l] = same = 1;
    out[i] = same;
    if (l == 0)
        kept = 1;
    if (mend < 2)
        barrier(CLK_LOCAL_MEM_FENCE);
    out[i] += later[l];
    if (!mend)
        later[l ^ 1] = 1;
    kept = kept;
}

kernel void grid(global int *cells, write_only image2d_t image, int pitch)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    cells[(z * get_global_size(1) + y) * pitch + x] = x;
    write_imagei(image, (int2)(x % pitch, z * get_global_size(1) + y), (int4)(x));
}

/* Work-item `guilty` writes its neighbour's element too. */
kernel void shift(global uchar *in, global uchar *out, global uchar *more, long guilty)
{
    size_t i = get_global_id(0);
    out[i] = in[i];
    more[i ^ 1] = i;
    if (i == guilty)
        more[i] = i;
}

#if __OPENCL_C_VERSION__ >= 200
global int program_wide[4 * N];

void put(int *place, int value)
{
    *place = value;
}

kernel void generic_pointers(global int *far, global int *out, int mend)
{
    IDS;
    local int near[N];
    put(l % 4 < 2 ? (int *)&far[mend ? i : i / 2] : (int *)&near[mend ? l : l / 2], i);
    put(&program_wide[mend ? i : l], i);
    out[i] = program_wide[i];
}
#endif
