// OpenCL C 2.0. With -g 64 -l 64, the tests know each output and count.
#define ID get_global_id(0)

void add_to(int *target, int amount)
{
    *target += amount;
}

// A third of the work-items go to each space, which no analysis can know.
__kernel void mixed_spaces(__global int *out)
{
    __local int shared[64];
    int own = 100;
    shared[ID] = 200;
    out[ID] = 300;
    int *target = ID % 3 == 0 ? (int *)&own : ID % 3 == 1 ? (int *)&shared[ID] : (int *)&out[ID];
    add_to(target, 1);
    out[64 + ID] = *target + (to_global(target) ? 1000 : 0) + (to_local(target) ? 2000 : 0);
}

typedef struct { float *data; int length; } span_t;

float total(const span_t *span)
{
    return dot(vload2(0, span->data), 1.0f) * span->length;
}

__kernel void pointers_in_memory(__global float *out)
{
    __local float shared[128];
    shared[2 * ID] = shared[2 * ID + 1] = 2;
    out[64 + 2 * ID] = out[65 + 2 * ID] = 3;
    span_t spans[2] = {{shared + 2 * ID, 10}, {out + 64 + 2 * ID, 100}};
    out[ID] = total(&spans[ID % 2]);
}

__kernel void c11_atomics(__global atomic_int *sum, __global atomic_uint *slots, __global int *out)
{
    __local atomic_int largest;
    if (get_local_linear_id() == 0)
        atomic_init(&largest, -5);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_max_explicit(&largest, (int)ID - 10, memory_order_relaxed, memory_scope_work_group);
    atomic_fetch_add(sum, 2);
    uint expected = ID % 2;
    bool swapped = atomic_compare_exchange_strong(slots + ID, &expected, 7u);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = atomic_load(&largest) * 100 + swapped * 10 + expected + ctz(8);
}

__global int visits[2] = {5, 0};

__kernel void global_variable(__global int *out)
{
    if (ID == 0)
        out[0] = ++visits[0];
}
