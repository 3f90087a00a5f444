// One fault per kernel, on the line that is marked with the kernel's name.
typedef struct { float x[6]; } body_t;
typedef struct { __global int *data; } view_t;
__constant int table[4] = {1, 2, 3, 4};
#define ID get_global_id(0)

__kernel void negative(__global int *a, __global int *out)
{
    out[ID] = a[(int)ID - 1]; // negative
}

__kernel void global_write(__global int *a)
{
    a[ID + 1] = 1; // global_write
}

__kernel void local_array(__global int *a)
{
    __local int tile[64];
    tile[get_local_id(0) + 1] = 1; // local_array
    barrier(CLK_LOCAL_MEM_FENCE);
    a[ID] = tile[1];
}

__kernel void local_argument(__local int *a, __global int *out)
{
    a[get_local_id(0) + 1] = 1; // local_argument
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = a[1];
}

__kernel void private_array(__global int *a)
{
    int own[4] = {0};
    own[ID % 5] = 1; // private_array
    a[ID] = own[ID % 3];
}

__kernel void private_constant_index(__global int *a)
{
    int own[4] = {0};
    int *p = own;
    a[ID] = p[4]; // private_constant_index
}

__kernel void constant_table(__global int *a)
{
    a[ID] = table[ID % 6]; // constant_table
}

__kernel void vector_load(__global int *a, __global int4 *out)
{
    out[ID] = vload4(0, a + ID); // vector_load
}

__kernel void vector_store(__global int *a)
{
    vstore3((int3)(1), ID / 3, a); // vector_store
}

__kernel void half_store(__global half *a)
{
    vstore_half(1.0f, ID + 1, a); // half_store
}

__kernel void struct_copy(__global body_t *a, __global body_t *out)
{
    out[ID] = a[ID + 1]; // struct_copy
}

__kernel void atomic(__global int *a)
{
    atomic_inc(a + ID + 1); // atomic
}

__kernel void async_copy(__global int *a, __global int *out)
{
    __local int tile[64];
    event_t done = async_work_group_strided_copy(tile, a, 33, 2, 0); // async_copy
    wait_group_events(1, &done);
    out[ID] = tile[0];
}

__kernel void result_pointer(__global float *a, __global float *out)
{
    out[ID] = sincos(1.0f, a + ID + 1); // result_pointer
}

__kernel void stored_pointer(__global int *a, __global int *b)
{
    view_t views[2] = {{a}, {b}};
    views[ID / 32 ^ 1].data[ID + 1] = 1; // stored_pointer
}

__kernel void chosen_pointer(__global int *a, __global int *b)
{
    __global int *p = ID % 2 ? a : b;
    p[ID + 1] = 1; // chosen_pointer
}

__kernel void walking_pointer(__global int *a)
{
    for (__global int *p = a + ID; p <= a + 64; p += 64)
        *p = 1; // walking_pointer
}

__kernel void null_pointer(__global int *a, __global view_t *views)
{
    a[ID] = views[ID].data[0]; // null_pointer
}

__kernel void image_write(__global int *a, __write_only image2d_t picture)
{
    write_imagef(picture, (int2)(0, (int)ID - 1), 1.0f); // image_write
}

__kernel void image_read(__global float4 *a, __read_only image2d_t picture)
{
    const sampler_t loose = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST | CLK_NORMALIZED_COORDS_FALSE;
    a[ID] = read_imagef(picture, loose, (float2)(ID - 1.5f, 0)); // image_read
}

__kernel void misaligned(__global int *a, __global int4 *out)
{
    out[ID] = *(__global int4 *)(a + 1); // misaligned
}

__kernel void division(__global int *a)
{
    a[ID] = 7 / (int)(ID % 5); // division
}

__kernel void vector_remainder(__global uint2 *a)
{
    a[ID] %= (uint2)(3, ID); // vector_remainder
}

__kernel void uneven_barriers(__global int *a)
{
    for (size_t i = 0; i <= get_local_id(0) % 2; i++)
        barrier(CLK_LOCAL_MEM_FENCE); // uneven_barriers
    a[ID] = 1;
}

__kernel void early_return(__global int *a)
{
    if (get_local_id(0) == 63)
        return;
    barrier(CLK_LOCAL_MEM_FENCE); // early_return
    a[ID] = 1;
}

__kernel void endless_with_barrier(volatile __global int *a)
{
    for (uint n = 0; n != 1; n += 2) { // endless_with_barrier
        a[ID] = n;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

__kernel void endless_before_barrier(volatile __global int *a)
{
    for (uint n = get_local_id(0); n != 100; n += 2) // endless_before_barrier
        a[ID] = n;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[ID] = 0;
}

__kernel void endless_goto(volatile __global int *a)
{
again:
    a[ID] = 1;
    goto again; // endless_goto
}

__kernel void straddling_load(__global int *a)
{
    int own[4] = {0};
    a[ID] = vload4(0, own + 1).x; // straddling_load
}

__kernel void straddling_start(__global int4 *a)
{
    ((__global int *)a)[(int)ID - 1] = 1; // straddling_start
}

__kernel void first_lane(__global uint2 *a)
{
    a[ID] /= (uint2)(ID, 3); // first_lane
}

__kernel void half_aligned(__global int *a, __global int4 *out)
{
    out[ID] = *(__global int4 *)(a + 2); // half_aligned
}

__kernel void chosen_trips(__global int *a)
{
    int trips = 1;
    if (get_local_id(0) == 5)
        trips = 2;
    for (int i = 0; i < trips; i++)
        barrier(CLK_LOCAL_MEM_FENCE); // chosen_trips
    a[ID] = 1;
}

__kernel void endless_until_break(volatile __global int *a)
{
    for (uint n = 0;; n += 2) {
        a[ID] = n;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (n == 1)
            break;
    }
}
