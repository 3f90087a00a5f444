// Corners of OpenCL C 1.2. Every kernel is free of races, so its outputs can be compared.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define ID get_global_id(0)

// The optimiser sums this loop in closed form, with 65-bit integers.
__kernel void wide_integers(__global const ulong *in, __global ulong *out)
{
    ulong sum = 0, end = in[ID];
    for (ulong i = 0; i < end; i++)
        sum += i;
    out[ID] = sum;
}

__kernel void idioms(__global const uint *in, __global uint8 *out)
{
    uint a = in[ID] * 0x9e3779b9u, b = in[ID + 1] * 0x85ebca6bu;
    int s = (int)a >> 3;
    uint product = a * (b >> 28);
    bool overflows = (b >> 28) && product / (b >> 28) != a;
    out[ID] = (uint8)(a > b ? a - b : 0, a + b < a ? ~0u : a + b, s < 0 ? -s : s,
                      a << (b & 31) | a >> (-b & 31), overflows, (a & (a - 1)) == 0,
                      a << 24 | (a & 0xff00) << 8 | (a >> 8 & 0xff00) | a >> 24,
                      (ushort)a * (uint)(ushort)b + (char)a / ((char)b | 1));
}

__kernel void vectors(__global const int16 *in, __global float3 *threes, __global int4 *out)
{
    int16 v = in[ID];
    float3 f = threes[ID].zxy * convert_float3(v.s012);
    int3 positive = f > 20.0f;
    threes[ID] = select(f, -f, positive);
    int4 lanes = v.lo.odd;
    lanes[ID % 4] = (uchar)v.sd + all(positive) + (v.s0 > 9 && v.s1 > 9 && v.s2 > 9);
    out[ID] = lanes + v[ID % 16] + convert_int4(as_short4(as_long(v.s45)));
}

__kernel void comparisons(__global const float *in, __global int *out)
{
    float a = ID % 3 ? in[ID] : NAN, b = ID % 5 ? in[ID + 1] : a;
    out[ID] = (a < b) | !(a >= b) << 1 | (a != b) << 2 | (a < b || a > b) << 3 | (a != a) << 4 |
              !(a < b || a > b) << 5 | (a == a && b == b) << 6;
}

__kernel void doubles(__global const double *in, __global double2 *out, __global float *parts)
{
    int exponent;
    double whole, fraction = modf(in[ID] * 100, &whole);
    out[ID] = (double2)(frexp(whole, &exponent) + exponent, fma(fraction, 0.1, 1e-3));
    parts[2 * ID] = fract((float)whole / 7, parts + 2 * ID + 1);
}

__kernel void halves(__global const half *in, __global half *out)
{
    vstorea_half3_rtz(vload_half3(ID, in) * 3, ID, out);
}

__kernel void atomics(__global const int *in, __global int *totals, __global ulong *wide)
{
    atomic_max(totals, in[ID] - 100);
    atomic_min(totals + 1, in[ID] - 100);
    atomic_xor(totals + 2, in[ID]);
    atomic_cmpxchg(totals + 3 + ID, 0, 5);
    atom_add(wide, (ulong)in[ID] << 33);
}

typedef union { uint word; uchar bytes[4]; } word_t;
typedef struct { char tag; word_t words[2]; struct { short low; long high; } inner; } record_t;

record_t changed(record_t record, int by)
{
    record.words[by % 2].bytes[by % 4] += by;
    record.inner.high -= record.inner.low;
    return record;
}

__kernel void structs(__global record_t *records, record_t given)
{
    record_t extra = given;
    extra.words[ID % 2].word += ID;
    record_t record = changed(records[ID], ID);
    record.tag += extra.words[0].word;
    records[ID] = record;
}

__constant int primes[] = {2, 3, 5, 7}, squares[] = {1, 4, 9, 16};
__constant int *__constant tables[] = {primes, squares + 1};

__kernel void pointers(__global int *a, __global int *b, __global int *out)
{
    __global int *rows[] = {a + ID, b + 2 * ID, 0};
    __global int *row = rows[ID % 3];
    __global int *rounded = (__global int *)((size_t)(a + ID) & ~(size_t)7);
    out[ID] = (row ? row[1] : -1) + tables[ID % 2][ID % 3] + *rounded + (rows[0] - a);
}

__kernel void jumps(__global const uint *in, __global uint *out)
{
    uint x = in[ID], steps = 0;
    if (x % 2)
        goto odd;
even:
    x /= 2;
    steps++;
odd:
    switch (x % 4) {
    case 1:
        steps += 10;
    case 3:
        x--;
        break;
    default:
        steps += 100;
    }
    if (x > 1)
        goto even;
    out[ID] = steps;
}

__kernel void block_moves(__global int *data, __global const uint *lengths)
{
    int own[16];
    uint length = lengths[ID] % 15;
    for (uint i = 0; i < 16; i++)
        own[i] = data[16 * ID + i];
    for (uint i = 0; i < length; i++)
        own[i] = own[i + 1];
    for (uint i = 0; i < length; i++)
        data[16 * ID + i] = 0;
    data[16 * ID + 15] = own[length / 2];
}

__kernel void strided_copy(__global const float3 *in, __global float3 *out, __local float3 *tile)
{
    size_t n = get_local_size(0), base = get_group_id(0) * n;
    prefetch(in, 4);
    event_t done = async_work_group_strided_copy(tile, in + 2 * base, n, 2, 0);
    wait_group_events(1, &done);
    out[ID] = tile[n - 1 - get_local_id(0)];
}

#define MAKE_KERNEL(type)                                                                          \
    __kernel void double_##type(__global type *data) { data[ID] += data[ID]; }
MAKE_KERNEL(short8)

// From LLVM 19 these become llvm.scmp and llvm.ucmp.
__kernel void three_way(__global const int4 *a, __global const int4 *b, __global int4 *out, __global long *narrow)
{
    int i = get_global_id(0);
    int4 x = a[i] % 5 - 2, y = b[i] % 5 - 2;
    out[i] = select(-(x > y), (int4)(-1), x < y);
    narrow[i] = 3 * (x.x < y.x ? -1L : x.x > y.x) + ((uint)x.y < (uint)y.y ? -1 : (uint)x.y > (uint)y.y);
}
