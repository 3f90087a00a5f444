/* For groups of 16. Without `mend`, the kernels use each variable whose name starts with "no_"
 * before it has a value. */
#define N 16

typedef struct {
    char tag;
    int value;
    short rest;
} Padded;

typedef struct {
    char tag;
    float values[20];
} Large;

typedef union {
    int whole;
    short halves[2];
} Word;

int forgetful(int mend)
{
    if (mend)
        return 1;
}

Padded filled(int value, int mend)
{
    Padded result;
    result.tag = result.rest = 1;
    if (mend)
        result.value = value;
    return result;
}

kernel void private_values(global int *out, global const Padded *in, int mend)
{
    int i = get_global_id(0), no_sum, no_branch, no_small[4], no_large[40], no_chosen;
    int4 no_lane;
    float4 no_length;
    Word no_half;
    Padded no_member, no_copy;
    global int *no_pointer;
    no_length.xyz = 1;
    no_lane.xy = no_member.tag = no_half.halves[0] = 1;
    for (int k = 0; k < 39 + mend; k++)
        no_large[k] = no_small[k % (3 + mend)] = k;
    if (mend) {
        no_copy = in[i];
        no_length.w = no_sum = no_branch = no_chosen = no_lane.z = no_member.value = no_half.halves[1] = 1;
    }
    if (mend || i % 2)
        no_pointer = out;
    out += 16 * i;
    out[0] = no_sum + 1;
    if (no_branch)
        out[1] = 1;
    out[2] = no_small[i % 4];
    out[3] = no_large[i % 40];
    out[4] = no_lane.x + no_lane.z;
    out[5] = no_half.whole;
    out[6] = no_member.value;
    out[7] = no_copy.value;
    out[8] = select(1, no_chosen, i);
    out[9] = forgetful(mend);
    out[10] = filled(i, mend).value;
    out[12] = normalize(no_length).x;
    no_pointer[16 * i + 11] = 1;
}

kernel void local_values(global int *out, local int *no_given, int mend)
{
    int l = get_local_id(0);
    local int no_edge[N + 1], no_count, no_source[N];
    local Padded no_field[N];
    no_edge[l] = no_given[l] = no_field[l].tag = l;
    if (mend)
        no_field[l].value = l;
    if (mend || l != 7)
        no_source[l] = l;
    if (mend && l == 0)
        no_edge[N] = no_given[N] = no_count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    out += 4 * N * get_group_id(0);
    out[l] = no_edge[l + 1];
    out[N + l] = no_given[l + 1];
    out[2 * N + l] = no_field[l ^ 1].value;
    atomic_inc(&no_count);
    event_t sent = async_work_group_copy(out + 3 * N, no_source, N, 0);
    wait_group_events(1, &sent);
}

kernel void never_used(global float4 *out, global float3 *points, global Padded *records,
                       global Large *large, global Word *words, read_only image3d_t volume,
                       write_only image2d_t grey)
{
    int i = get_global_id(0), l = get_local_id(0), packed;
    local float tile[N + 1];
    local Padded shared[N];
    local float3 corners[N];
    float nothing, copy = nothing;
    float4 half_filled, direction, colour;
    float3 point;
    int4 place;
    Word word;
    Large big;
    half_filled.xy = direction.xy = direction.z = point.x = point.y = point.z = colour.x = i;
    place.xyz = word.halves[0] = word.halves[1] = big.tag = 0;
    for (int k = 0; k < 20; k++)
        big.values[k] = packed = packed << 8 | k;
    for (int k = 0; k < 20; k++)
        big.values[k] = k;
    tile[l] = shared[l].tag = shared[l].value = shared[l].rest = l;
    corners[l] = point;
    barrier(CLK_LOCAL_MEM_FENCE);
    float next = tile[l + 1] * 2;
    Padded passed = shared[l ^ 1];
    out += 6 * i;
    out[0] = (half_filled * 2 + 1).xyxy;
    out[1] = (float4)(l < N - 1 ? next : 0, select(next, 0.0f, l == N - 1), i < 0 ? copy : 1, packed);
    out[2] = (int4)(-1, -1, 0, 0) ? half_filled : 0;
    out[3] = cross(direction, direction.yzxw);
    out[4] = read_imagef(volume, place);
    out[5] = bitselect(half_filled, (float4)0, as_float4((int4)(0, 0, -1, -1)));
    write_imagef(grey, (int2)(i, 0), colour);
    points[i] = corners[l ^ 1] + point;
    records[2 * i] = passed;
    records[2 * i + 1] = filled(i, 1);
    large[i] = big;
    words[i] = word;
}

typedef struct {
    int first[4];
    int second[4];
} Halves;

/* Each index stays inside its object. */
kernel void subscripts(global Halves *halves, global int *out, int last)
{
    int i = get_global_id(0), rows[2][4] = {0};
    local int tile[2][N];
    int4 lanes = i;
    tile[0][i % N] = tile[1][i % N] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = halves[i].first[last];
    out[i] += rows[0][last];
    out[i] += tile[0][last + N - 4];
    out[i] += lanes[last];
    out[i] += (&rows[0][0])[7] + (halves[i].first + 4)[-1] + vload8(0, halves[i].first).s7;
}
