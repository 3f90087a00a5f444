#include "mix.h"

typedef struct {
    cl_char scale;
    cl_long shift;
} Line;

cl_program mix_program(void)
{
    cl_program program = program_from(
        "typedef struct { char scale; long shift; } Line;\n"
        "kernel void mix_up(global int *out, global const int *in,\n"
        "                   global const int *extra, local int *tile, Line line)\n"
        "{\n"
        "    size_t i = get_global_id(0), own = get_local_id(0);\n"
        "    tile[own] = in[i] + (extra ? extra[i] : 0);\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    out[i] = SIGN * line.scale * tile[get_local_size(0) - 1 - own] + line.shift;\n"
        "}\n");
    MUST(clBuildProgram(program, 0, NULL, "-D SIGN=1 -cl-mad-enable -w", NULL, NULL));
    return program;
}

cl_kernel mix_new(void)
{
    return MAKE(clCreateKernel, mix_program(), "mix_up");
}

void mix_set_rest(cl_kernel mix, cl_mem extra)
{
    static const Line line = {3, 7};
    MUST(clSetKernelArg(mix, 2, sizeof(cl_mem), &extra));
    MUST(clSetKernelArg(mix, 3, GROUP * sizeof(int), NULL));
    MUST(clSetKernelArg(mix, 4, sizeof line, &line));
}

void mix_set(cl_kernel mix, cl_mem out, cl_mem in, cl_mem extra)
{
    MUST(clSetKernelArg(mix, 0, sizeof(cl_mem), &out));
    MUST(clSetKernelArg(mix, 1, sizeof(cl_mem), &in));
    mix_set_rest(mix, extra);
}

cl_event mix_launch(cl_command_queue on, cl_kernel mix, cl_event after)
{
    cl_event event = NULL;
    MUST(clEnqueueNDRangeKernel(on, mix, 1, NULL, &(size_t){ITEMS}, &(size_t){GROUP}, after != NULL,
                                after ? &after : NULL, &event));
    return event;
}
