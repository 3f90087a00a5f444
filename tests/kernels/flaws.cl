// Each flawed kernel is followed by its mended twin, which gives the same outputs.
#define ID get_global_id(0)

kernel void accumulate(global const float *in, global float *out, int n)
{
    for (int i = 0; i < n; i++)
        out[ID] += in[i * 32 + ID % 32];
}

kernel void accumulate_mended(global const float *in, global float *out, int n)
{
    float sum = out[ID];
    for (int i = 0; i < n; i++)
        sum += in[i * 32 + ID % 32];
    out[ID] = sum;
}

kernel void doubles(global float *values, int n)
{
    float x = values[ID];
    for (int i = 0; i < n; i++)
        x = 0.5 * x + 0.25;
    values[ID] = x;
}

kernel void doubles_mended(global float *values, int n)
{
    float x = values[ID];
    for (int i = 0; i < n; i++)
        x = 0.5f * x + 0.25f;
    values[ID] = x;
}

kernel void indexed(global uint *values, int n)
{
    uint table[8] = {0}, x = values[ID];
    for (int i = 0; i < n; i++)
        table[(x = x * 1664525 + 1) >> 29]++;
    values[ID] = table[3];
}

kernel void indexed_mended(global uint *values, int n)
{
    uint table[8] = {0}, x = values[ID];
    for (int i = 0; i < n; i++)
        table[3] += (x = x * 1664525 + 1) >> 29 == 3;
    values[ID] = table[3];
}

// clang leaves this loop rolled, and a GPU's compiler does not.
kernel void constant_bounds(global float *values)
{
    float table[64];
#pragma nounroll
    for (int i = 0; i < 64; i++)
        table[i] = values[ID] + i;
#pragma nounroll
    for (int i = 0; i < 64; i++)
        values[ID + i * get_global_size(0)] = table[63 - i];
}

kernel void histogram(global const uchar *in, global uint *bins, int n)
{
    for (int i = ID; i < n; i += get_global_size(0))
        atomic_inc(&bins[in[i]]);
}

kernel void histogram_mended(global const uchar *in, global uint *bins, int n)
{
    local uint own[256];
    own[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = ID; i < n; i += get_global_size(0))
        atomic_inc(&own[in[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[get_local_id(0)], own[get_local_id(0)]);
}

kernel void waiting(global const int *in, global int *out, int n)
{
    local int first;
    if (get_local_id(0) < 32) {
        int at = get_group_id(0) % 64;
        for (int i = 0; i < n; i++)
            at = in[at % 64 * 32 + i * 2048];
        first = at;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = first;
}

kernel void strided(global const float *in, global float *out)
{
    out[ID] = in[8 * ID];
}

kernel void strided_mended(global const float *in, global float *out)
{
    out[ID] = in[ID];
}

kernel void buffered(global uint *words, constant uint *table, int n)
{
    uint word = ID;
    for (int i = 0; i < n; i++)
        word = table[word % 256];
    words[ID] = word;
}

kernel void gather(global const int *picks, global const float *table, global float *out)
{
    out[ID] = table[picks[ID]];
}

// Each load waits for the one before.
kernel void rows(global const float *in, global float *out, int n)
{
    float sum = 0;
    for (int i = 0; i < n && sum >= 0; i++)
        sum += in[ID * n + i];
    out[ID] = sum;
}

#ifndef VALUES
#define VALUES 2
#endif
#define EACH_VALUE _Pragma("unroll") for (int i = 0; i < VALUES; i++)

kernel void values(global float *cells, int n)
{
    float own[VALUES], sum = 0;
    EACH_VALUE own[i] = cells[ID] + i;
    for (int k = 0; k < n; k++)
        EACH_VALUE own[i] = own[i] * 0.5f + own[(i + 1) % VALUES] * 0.25f;
    EACH_VALUE sum += own[i];
    cells[ID] = sum;
}
