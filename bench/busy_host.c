/* busy_host cpu|gpu LAUNCHES STEPS MIB WAIT_EVERY: launches a kernel whose work-items take STEPS
 * steps each; with 0 steps it is one work-item that does nothing. At each wait it also writes and
 * reads a buffer of MIB mebibytes, if that is not 0. Prints the milliseconds that the loop took. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define ITEMS 16384

static const char *source = "kernel void empty(global uint *data, uint steps) {}\n"
                            "kernel void spin(global uint *data, uint steps)\n"
                            "{\n"
                            "    uint x = data[get_global_id(0)];\n"
                            "    for (uint i = 0; i < steps; i++)\n"
                            "        x = (x ^ x >> 7) * 2654435761u + i;\n"
                            "    data[get_global_id(0)] = x;\n"
                            "}\n";

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static cl_device_id find_device(cl_device_type type)
{
    cl_platform_id platforms[8];
    cl_uint count = 0;
    cl_device_id device = NULL;
    clGetPlatformIDs(8, platforms, &count);
    for (cl_uint i = 0; i < count && !device; i++)
        clGetDeviceIDs(platforms[i], type, 1, &device, NULL);
    return device;
}

int main(int argc, char **argv)
{
    if (argc != 6)
        return 2;
    cl_device_id device =
        find_device(strcmp(argv[1], "gpu") ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU);
    size_t launches = strtoul(argv[2], NULL, 10);
    cl_uint steps = strtoul(argv[3], NULL, 10);
    size_t moved = strtoul(argv[4], NULL, 10) << 20;
    size_t wait_every = strtoul(argv[5], NULL, 10);
    size_t bytes = moved ? moved : ITEMS * sizeof(cl_uint);
    size_t items = steps ? ITEMS : 1;
    size_t group = steps ? 64 : 1;

    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_int code = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, steps ? "spin" : "empty", NULL);
    char *data = memset(malloc(bytes), 1, bytes);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data, NULL);

    double start_ms = now_ms();
    for (size_t i = 1; i <= launches && code == CL_SUCCESS; i++) {
        code |= clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
        code |= clSetKernelArg(kernel, 1, sizeof steps, &steps);
        code |= clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL);
        if (i % wait_every == 0 && moved) {
            code |= clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL);
            code |= clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL);
        } else if (i % wait_every == 0) {
            code |= clFinish(queue);
        }
    }
    code |= clFinish(queue);
    printf("%.3f\n", now_ms() - start_ms);
    free(data);
    return code != CL_SUCCESS;
}
