#include "mix.h"
#include "scenes.h"

#include <stdlib.h>

#define BYTES (ITEMS * sizeof(int))

static void run(cl_kernel mix, cl_mem out, cl_mem in, cl_mem extra)
{
    mix_set(mix, out, in, extra);
    MUST(clReleaseEvent(mix_launch(queue, mix, NULL)));
}

/* Three launches, each on the output of the last. */
void scene_plain(char **words __attribute__((unused)))
{
    cl_kernel mix = mix_new();
    cl_mem buffers[] = {counting_buffer(ITEMS, 0, 0), counting_buffer(ITEMS, 1000, 0)};
    for (int i = 0; i < 3; i++)
        run(mix, buffers[(i + 1) % 2], buffers[i % 2], NULL);
    print_buffer("plain", buffers[1], ITEMS);
}

static cl_mem part_of(cl_mem whole, size_t first, size_t count)
{
    return MAKE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                &(cl_buffer_region){first * sizeof(int), count * sizeof(int)});
}

void scene_arguments(char **words __attribute__((unused)))
{
    cl_kernel mix = mix_new();
    size_t part = ITEMS;
    cl_mem whole = counting_buffer(4 * part, 0, 0);
    cl_mem other = counting_buffer(2 * part, 5000, 0);
    /* 0: sub-buffers that lie apart. 1: one buffer twice. */
    run(mix, part_of(whole, 2 * part, part), part_of(whole, part, part), other);
    run(mix, other, other, NULL);
    /* 2: sub-buffers that overlap, of which neither holds the other. */
    run(mix, other, part_of(whole, part, 2 * part), part_of(whole, 0, 2 * part));
    /* 3: a global offset. */
    mix_set(mix, other, whole, NULL);
    MUST(clEnqueueNDRangeKernel(queue, mix, 1, &part, &part, &(size_t){GROUP}, 0, NULL, NULL));
    /* 4: a sub-buffer whose parent has been released. */
    cl_mem orphan = part_of(whole, 3 * part, part);
    print_buffer("whole", whole, 4 * part);
    MUST(clReleaseMemObject(whole));
    run(mix, other, orphan, NULL);
    print_buffer("other", other, 2 * part);
}

void scene_kinds_of_memory(char **words __attribute__((unused)))
{
    cl_kernel mix = mix_new();
    /* 0: the host's own memory. */
    int *own = aligned_alloc(4096, 4096);
    for (int i = 0; i < ITEMS; i++)
        own[i] = 100 + i;
    cl_mem hosted = MAKE(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, BYTES, own);
    cl_mem out = counting_buffer(ITEMS, 0, 0);
    run(mix, out, hosted, NULL);
    /* 1: memory that was filled through a mapping, and is mapped for reading meanwhile. */
    cl_mem mapped = MAKE(clCreateBuffer, context, CL_MEM_ALLOC_HOST_PTR, BYTES, NULL);
    int *view =
        MAKE(clEnqueueMapBuffer, queue, mapped, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL);
    for (int i = 0; i < ITEMS; i++)
        view[i] = 200 + i;
    MUST(clEnqueueUnmapMemObject(queue, mapped, view, 0, NULL, NULL));
    view = MAKE(clEnqueueMapBuffer, queue, mapped, CL_TRUE, CL_MAP_READ, 0, BYTES, 0, NULL, NULL);
    run(mix, hosted, mapped, out);
    print_ints("mapped", view, ITEMS);
    /* 2: memory that the host may not read. */
    cl_mem hidden = counting_buffer(ITEMS, 0, CL_MEM_HOST_NO_ACCESS);
    run(mix, hidden, counting_buffer(ITEMS, 300, CL_MEM_HOST_WRITE_ONLY), hosted);
    MUST(clEnqueueCopyBuffer(queue, hidden, out, 0, 0, BYTES, 0, NULL, NULL));
    print_buffer("hidden", out, ITEMS);
}

void scene_shared_memory(char **words __attribute__((unused)))
{
    cl_kernel mix = mix_new();
    int values[2 * ITEMS];
    for (int i = 0; i < 2 * ITEMS; i++)
        values[i] = 400 + i;
    int *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof values, 0);
    MUST(clEnqueueSVMMemcpy(queue, CL_TRUE, shared, values, sizeof values, 0, NULL, NULL));
    MUST(clSetKernelArgSVMPointer(mix, 0, shared + ITEMS));
    MUST(clSetKernelArgSVMPointer(mix, 1, shared));
    mix_set_rest(mix, NULL);
    mix_launch(queue, mix, NULL);
    /* 1: it says that it follows pointers. */
    MUST(clSetKernelExecInfo(mix, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof shared, (void *)&shared));
    mix_launch(queue, mix, NULL);
    MUST(clEnqueueSVMMemcpy(queue, CL_TRUE, values, shared, sizeof values, 0, NULL, NULL));
    print_ints("shared", values + ITEMS, ITEMS);
    clSVMFree(context, shared);
}

/* Blows a picture of 8 by 4 up to 32 by 16, from rows that have a pitch. */
void scene_images(char **words __attribute__((unused)))
{
    cl_kernel zoom = kernel_from(
        "kernel void zoom(read_only image2d_t in, sampler_t sampler, write_only image2d_t out)\n"
        "{\n"
        "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
        "    write_imagef(out, at, read_imagef(in, sampler, convert_float2(at) / 20));\n"
        "}\n",
        NULL, "zoom");
    unsigned char pixels[4][64];
    for (int i = 0; i < 4 * 64; i++)
        pixels[i / 64][i % 64] = (unsigned char)(i * 37);
    cl_mem in = MAKE(clCreateImage, context, CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY,
                     &(cl_image_format){CL_RGBA, CL_UNORM_INT8},
                     &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 8, 4}, NULL);
    MUST(clEnqueueWriteImage(queue, in, CL_TRUE, (size_t[3]){0}, (size_t[]){8, 4, 1}, 64, 0, pixels,
                             0, NULL, NULL));
    cl_mem out =
        MAKE(clCreateImage, context, CL_MEM_WRITE_ONLY, &(cl_image_format){CL_RGBA, CL_FLOAT},
             &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 32, 16}, NULL);
    cl_sampler sampler =
        MAKE(clCreateSampler, context, CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR);
    MUST(clSetKernelArg(zoom, 0, sizeof(cl_mem), &in));
    MUST(clSetKernelArg(zoom, 1, sizeof(cl_sampler), &sampler));
    MUST(clSetKernelArg(zoom, 2, sizeof(cl_mem), &out));
    MUST(clEnqueueNDRangeKernel(queue, zoom, 2, NULL, (size_t[]){32, 16}, NULL, 0, NULL, NULL));
    static int bits[32 * 16 * 4];
    MUST(clEnqueueReadImage(queue, out, CL_TRUE, (size_t[3]){0}, (size_t[]){32, 16, 1}, 0, 0, bits,
                            0, NULL, NULL));
    print_ints("zoomed", bits, sizeof bits / sizeof *bits);
}

/* Launches on 1, 1, 2, 2, 3, 3... work-groups, up to the number given. The buffers have 64 KiB. */
void scene_shapes(char **words)
{
    size_t most = strtoul(words[0], NULL, 10);
    size_t count = 16384;
    cl_kernel mix = mix_new();
    cl_mem out = counting_buffer(count, 0, 0);
    mix_set(mix, out, counting_buffer(count, 1, 0), NULL);
    for (size_t i = 2; i < 2 * most + 2; i++)
        MUST(clEnqueueNDRangeKernel(queue, mix, 1, NULL, &(size_t){i / 2 * GROUP}, &(size_t){GROUP},
                                    0, NULL, NULL));
    print_buffer("shapes", out, count);
}

/* Sums of floats, which an edit can round otherwise. Some come out near zero. */
void scene_rounding(char **words __attribute__((unused)))
{
    cl_kernel waves = kernel_from("kernel void waves(global float *out)\n"
                                  "{\n"
                                  "    float sum = 0;\n"
                                  "    for (int k = 0; k < 16; k++)\n"
                                  "        sum += sin(0.37f * k * get_global_id(0));\n"
                                  "    out[get_global_id(0)] = sum;\n"
                                  "}\n",
                                  NULL, "waves");
    cl_mem out = counting_buffer(ITEMS, 0, 0);
    MUST(clSetKernelArg(waves, 0, sizeof(cl_mem), &out));
    mix_launch(queue, waves, NULL);
    print_buffer("waves", out, ITEMS);
}
