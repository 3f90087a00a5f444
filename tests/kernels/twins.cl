// Kernels that are OpenCL C and, after bench/twins.cuh, CUDA too. Each takes two buffers of floats.
#ifndef TWIN
#define TWIN(name) __kernel void name(__global const float *in, __global float *out)
#define SHARED __local
#define HELPER
#endif
#define IDS int i = get_global_id(0), l = get_local_id(0)
#define GRID int x = get_global_id(0), y = get_global_id(1), w = get_global_size(0)
#define AS(type, buffer) ((__global type *)buffer)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

typedef struct { float x, y, z; } Point;
typedef struct __attribute__((aligned(16))) { float x, y, z, mass; } Body;
typedef struct { float key; float rest[4]; } Record;

HELPER unsigned scramble(unsigned x)
{
    x *= 2654435761u;
    return (x ^ x >> 15) * 2246822519u >> 16;
}

HELPER float churn(float v, float by)
{
#pragma unroll
    for (int k = 0; k < 24; k++)
        v = v * by + 0.25f;
    return v;
}

TWIN(shifted) { IDS; out[i] = in[i + 1]; }
TWIN(reversed) { IDS; out[3 * i] = in[4095 - i]; }
TWIN(gather) { IDS; out[i] = in[scramble(i) % 2048]; }
TWIN(bytes) { IDS; AS(unsigned char, out)[i] = AS(unsigned char, in)[3 * i]; }
TWIN(doubles) { IDS; AS(double, out)[i] = AS(double, in)[2 * i + 1]; }
TWIN(shared_doubles) { IDS; AS(double, out)[i] = AS(double, in)[i % 4]; }
TWIN(quads) { IDS; AS(float4, out)[2 * i] = AS(float4, in)[i + 1]; }
TWIN(shared_quads) { IDS; AS(float4, out)[i] = AS(float4, in)[i / 32]; }
TWIN(cycled_quads) { IDS; AS(float4, out)[i] = AS(float4, in)[i % 8]; }
TWIN(scattered_quads) { IDS; AS(float4, out)[i] = AS(float4, in)[scramble(i) % 64]; }
TWIN(one_lane) { IDS; AS(float4, out)[i].y = AS(float4, in)[i].z; }
TWIN(point_fields) { IDS; out[i] = AS(Point, in)[i].x + AS(Point, in)[i].z; }
TWIN(point_copy) { IDS; AS(Point, out)[i] = AS(Point, in)[i]; }
TWIN(body_fields) { IDS; Body b = AS(Body, in)[i]; out[i] = (b.x + b.y + b.z) * b.mass; }
TWIN(record_key) { IDS; AS(Record, out)[i].key = AS(Record, in)[i].rest[1]; }
TWIN(rows) { GRID; out[y * w + x] = in[y * w + x + 3]; }
TWIN(columns) { GRID; out[x * w + y] = in[y * w + x]; }
TWIN(narrow_groups) { GRID; out[y * w + x] = in[(y + 1) * w + x] + in[y * w + x + 1]; }
TWIN(ragged_groups) { IDS; out[i] = churn(in[i], 0.5f); }
TWIN(every_third) { IDS; if (i % 3 == 0) out[i] = churn(in[i], 0.5f); }
TWIN(first_lanes) { IDS; if (l >= 40) return; out[i] = churn(in[2 * i], 0.5f); }
TWIN(short_branch) { IDS; if (i % 2) out[i] = in[i]; }

TWIN(two_sides)
{
    IDS;
    if (i % 4 == 0)
        out[i] = churn(in[i], 0.5f);
    else
        for (int k = 0; k < 16; k++)
            out[k * 2048 + i] = k;
}

// nvcc joins the ends of the two sides, which the model does not, so the table only records it.
TWIN(alike_sides)
{
    IDS;
    float v = in[i];
    if (i % 2)
        v = churn(v, v);
    else
        v = churn(churn(v, 0.125f) - v, 0.75f);
    out[i] = v;
}

TWIN(uneven_loop)
{
    IDS;
    float sum = 0;
#pragma unroll 1
    for (int k = 0; k < l % 29; k++)
        sum += in[k * 2048 + i];
    out[i] = sum;
}

TWIN(random_loop)
{
    IDS;
    float sum = 0;
    unsigned trips = scramble(i) % 40;
#pragma unroll 1
    for (unsigned k = 0; k < trips; k++)
        sum = churn(sum, in[i * 40 + k]);
    out[i] = sum;
}

// nvcc unrolls this one, which changes the lanes that go together, so the table only records it.
TWIN(unrolled_loop)
{
    IDS;
    float sum = 0;
    for (int k = 0; k < l % 29; k++)
        sum += in[k * 2048 + i];
    out[i] = sum;
}

#define TILE(name, pitch) \
    TWIN(name) \
    { \
        SHARED float tile[32 * pitch]; \
        GRID; \
        int lx = get_local_id(0), ly = get_local_id(1); \
        tile[ly * pitch + lx] = in[y * w + x]; \
        SYNC; \
        out[y * w + x] = tile[lx * pitch + ly]; \
    }
TILE(tile_16, 16)
TILE(tile_17, 17)
TILE(tile_32, 32)

#define BANKS(name, type, written, read) \
    TWIN(name) \
    { \
        SHARED type cells[1024]; \
        IDS; \
        cells[written] = AS(type, in)[i]; \
        SYNC; \
        AS(type, out)[i] = cells[read]; \
    }
BANKS(bank_bytes, unsigned char, l * 16, l)
BANKS(bank_random, float, l * 6, scramble(i) % 1024)
BANKS(bank_broadcast, float, l * 3, l / 4 * 32)
BANKS(bank_doubles, double, l, l * 2)
BANKS(bank_odd_doubles, double, l * 4, l % 16 * 3)
BANKS(bank_paired_doubles, double, l * 16, l / 2 * 2)
BANKS(bank_crossed_doubles, double, l ^ 5, l / 16 * 16)
BANKS(bank_random_doubles, double, l * 3, scramble(i) % 1024)
BANKS(bank_quads, float4, l, l * 2)
BANKS(bank_paired_quads, float4, l * 8, l / 2 * 2)
BANKS(bank_crossed_quads, float4, l * 3, l / 8 * 8)
BANKS(bank_few_quads, float4, l ^ 9, l % 2 * 8)
BANKS(bank_random_quads, float4, l * 4, scramble(i) % 1024)

TWIN(interleaved_sum)
{
    SHARED float partial[256];
    IDS;
    partial[l] = in[i];
#pragma unroll 1
    for (int step = 1; step < 256; step *= 2) {
        SYNC;
        if (2 * step * l < 256)
            partial[2 * step * l] += partial[2 * step * l + step];
    }
    if (l == 0)
        out[i] = partial[0];
}
