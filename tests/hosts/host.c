#include "host.h"

#include <stdio.h>
#include <stdlib.h>

cl_device_id device;
cl_context context;
cl_command_queue queue;

void must(cl_int code, const char *what)
{
    if (code == CL_SUCCESS)
        return;
    (void)fprintf(stderr, "%s failed with %d\n", what, code);
    exit(1);
}

void host_open(void)
{
    cl_platform_id platforms[8];
    cl_uint count = 0;
    MUST(clGetPlatformIDs(8, platforms, &count));
    cl_device_type type = getenv("HOST_GPU") ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    for (cl_uint i = 0; i < count && !device; i++)
        clGetDeviceIDs(platforms[i], type, 1, &device, NULL);
    context = MAKE(clCreateContext, NULL, 1, &device, NULL, NULL);
    queue = MAKE(clCreateCommandQueue, context, device, 0);
}

cl_program program_from(const char *source)
{
    return MAKE(clCreateProgramWithSource, context, 1, &source, NULL);
}

cl_kernel kernel_from(const char *source, const char *options, const char *name)
{
    cl_program program = program_from(source);
    MUST(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    cl_kernel kernel = MAKE(clCreateKernel, program, name);
    MUST(clReleaseProgram(program));
    return kernel;
}

cl_mem counting_buffer(size_t count, int first, cl_mem_flags flags)
{
    int *values = malloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = first + (int)i;
    cl_mem buffer =
        MAKE(clCreateBuffer, context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof *values, values);
    free(values);
    return buffer;
}

void print_ints(const char *label, const int *values, size_t count)
{
    unsigned sum = 0;
    for (size_t i = 0; i < count; i++)
        sum = 31 * sum + (unsigned)values[i];
    printf("%s: %d, ... %08x\n", label, values[0], sum);
}

void print_buffer(const char *label, cl_mem buffer, size_t count)
{
    int *values = calloc(count, sizeof *values);
    MUST(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof *values, values, 0, NULL,
                             NULL));
    print_ints(label, values, count);
    free(values);
}
