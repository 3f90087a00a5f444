/* The least that a program can do to run a kernel, as a yardstick for oclude's latency and as a
 * second opinion on its times. It shares no code with oclude.
 *
 *     minimal_host FILE KERNEL gpu|cpu LAUNCHES GX GY LX LY ARGUMENT...
 *
 * An ARGUMENT is bBYTES for a buffer, lBYTES for local memory, iNUMBER or fNUMBER. It prints the
 * device time of each launch, in milliseconds. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SOURCE (1 << 20)
#define MAX_PLATFORMS 8
#define FIRST_ARGUMENT 9

static void check(cl_int code, const char *action)
{
    if (code != CL_SUCCESS) {
        (void)fprintf(stderr, "minimal_host: cannot %s (%d)\n", action, code);
        exit(1);
    }
}

static cl_device_id find_device(cl_device_type type)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_device_id device = NULL;
    check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "list the platforms");
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS && !device; i++)
        clGetDeviceIDs(platforms[i], type, 1, &device, NULL);
    check(device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "find the device");
    return device;
}

static cl_kernel build(cl_context context, const char *path, const char *name)
{
    static char source[MAX_SOURCE];
    FILE *file = fopen(path, "rb");
    check(!file || !fread(source, 1, sizeof source - 1, file) || fclose(file), "read the source");
    cl_int code = CL_SUCCESS;
    cl_program program =
        clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, &code);
    check(clBuildProgram(program, 0, NULL, "-cl-std=CL1.2", NULL, NULL), "build");
    cl_kernel kernel = clCreateKernel(program, name, &code);
    check(code, "find the kernel");
    return kernel;
}

static cl_mem make_buffer(cl_context context, size_t bytes)
{
    float *contents = malloc(bytes + sizeof(float));
    check(!contents, "allocate");
    for (size_t i = 0; i <= bytes / sizeof(float); i++)
        contents[i] = (float)(i * 2654435761U % 9901 + 100) / 10000;
    cl_int code = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, contents, &code);
    check(code, "create a buffer");
    free(contents);
    return buffer;
}

static cl_int set_argument(cl_context context, cl_kernel kernel, cl_uint index, const char *text)
{
    long whole = strtol(text + 1, NULL, 10);
    if (*text == 'b')
        return clSetKernelArg(kernel, index, sizeof(cl_mem),
                              &(cl_mem){make_buffer(context, whole)});
    if (*text == 'l')
        return clSetKernelArg(kernel, index, whole, NULL);
    if (*text == 'f')
        return clSetKernelArg(kernel, index, sizeof(float), &(float){strtof(text + 1, NULL)});
    return clSetKernelArg(kernel, index, sizeof(int), &(int){(int)whole});
}

int main(int argc, char **argv)
{
    check(argc < FIRST_ARGUMENT, "understand the command line");
    cl_device_id device =
        find_device(strcmp(argv[3], "gpu") ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU);
    cl_int code = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    cl_command_queue queue =
        clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &code);
    check(code, "open the device");
    cl_kernel kernel = build(context, argv[1], argv[2]);
    for (int i = FIRST_ARGUMENT; i < argc; i++)
        check(set_argument(context, kernel, i - FIRST_ARGUMENT, argv[i]), "set an argument");
    size_t sizes[4];
    for (int i = 0; i < 4; i++)
        sizes[i] = strtoul(argv[5 + i], NULL, 10);
    for (long left = strtol(argv[4], NULL, 10); left > 0; left--) {
        cl_event event = NULL;
        cl_ulong start = 0;
        cl_ulong end = 0;
        check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, sizes, sizes + 2, 0, NULL, &event),
              "launch");
        check(clWaitForEvents(1, &event), "finish");
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
        clReleaseEvent(event);
        printf("%.6f\n", (double)(end - start) / 1e6);
    }
    return 0;
}
