// Kernels that each keep one part of a GPU at its limit. `data` holds zeros, and goes on holding them.
// The host defines STEPS, the number of operations in a round. They use the first `words` of the data.
#define PROBE(name) \
    __kernel void name(__global uint *data, uint rounds, uint words, uint seed, __local uint *tile)
#define REPEAT(...) \
    for (uint round = 0; round < rounds; round++) \
        _Pragma("unroll") for (uint step = 0; step < STEPS; step++) \
        { \
            __VA_ARGS__; \
        }
// A result that the compiler cannot drop, and that is next to never stored.
#define KEEP(value) \
    if ((value) == 0x9e3779b9) \
    data[0] = 0

#define ID ((uint)get_global_id(0))
#define LINE_WORDS 32
#define SHUFFLED(x) ((x) * 1664525 + 1013904223)
#define START ((ID + seed) * 2654435761u)
// A random line, and the same for all work-items of a run of 32.
#define LINE_AT(state) (mul_hi(state, words / LINE_WORDS) * LINE_WORDS)
#define ROW_START ((ID / LINE_WORDS + seed) * 2654435761u)

PROBE(idle) {}

// Two instructions a step, which no compiler can join.
PROBE(integers)
{
    uint a = ID, b = seed;
    REPEAT(a = rotate(a, 7u), a = (a ^ b) | round);
    KEEP(a + b);
}

PROBE(special)
{
    float x = ID + 1;
    REPEAT(x = native_sin(x));
    KEEP(as_uint(x));
}

PROBE(dependent_instructions)
{
    float x = data[0];
    REPEAT(x = mad(x, x, x));
    KEEP(as_uint(x));
}

PROBE(barriers)
{
    REPEAT(barrier(CLK_LOCAL_MEM_FENCE); tile[get_local_id(0)] = step);
    KEEP(tile[seed % 2]);
}

PROBE(chase_local)
{
    uint at = tile[0] = data[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    REPEAT(at = tile[at]);
    KEEP(at);
}

// Each load waits for the one before.
PROBE(chase)
{
    uint at = 0;
    REPEAT(at = data[at]);
    KEEP(at);
}

PROBE(chase_scattered)
{
    uint state = START, zero = 0;
    REPEAT(state = SHUFFLED(state), zero = data[LINE_AT(state) + zero]);
    KEEP(zero);
}

PROBE(read_scattered)
{
    uint state = START, sum = 0;
    REPEAT(state = SHUFFLED(state), sum += data[LINE_AT(state) + ID % LINE_WORDS]);
    KEEP(sum);
}

PROBE(write_scattered)
{
    uint state = START;
    REPEAT(state = SHUFFLED(state), data[LINE_AT(state) + ID % LINE_WORDS] = 0);
}

// A run of 32 work-items takes four whole lines, at a random place.
#define ROW(state) ((__global uint4 *)data)[mul_hi(state, words / 128) * 32 + ID % 32]

PROBE(read_rows)
{
    uint state = ROW_START;
    uint4 sum = 0;
    REPEAT(state = SHUFFLED(state), sum += ROW(state));
    KEEP(sum.x + sum.y + sum.z + sum.w);
}

PROBE(write_rows)
{
    uint state = ROW_START;
    REPEAT(state = SHUFFLED(state), ROW(state) = 0);
}

PROBE(copy)
{
    __global uint4 *vectors = (__global uint4 *)data;
    vectors[get_global_size(0) + ID] = vectors[ID];
}

// Each warp has an element of its own, and all lie in one sector.
PROBE(crowded_atomics)
{
    REPEAT(if (ID % 32 == 0) atomic_add(&data[ID / 32 % 8], words));
}

// data[1] becomes the most work-groups that have run at once.
PROBE(count_resident)
{
    if (get_local_id(0) == 0) {
        uint others = tile[0] = atomic_inc(&data[0]), at = 2;
        atomic_max(&data[1], others + 1);
        REPEAT(at += ((volatile __global uint *)data)[at + LINE_WORDS * (get_group_id(0) + 1)]);
        atomic_sub(&data[0], at - 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    KEEP(tile[0]);
}

#ifdef __IMAGE_SUPPORT__
__kernel void pixels(__global uint *data, uint rounds, uint words, uint seed, __local uint *tile,
                     __read_only image2d_t image)
{
    float4 sum = 0;
    REPEAT(sum += read_imagef(image, (int2)((ID % 16 + step + round) % 64, ID / 16 % 16)));
    KEEP(as_uint(sum.x + sum.y + sum.z + sum.w));
}
#endif
