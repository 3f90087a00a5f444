/* A host that is its own loader, of the kind that takes no layers. Like the CUDA toolkit's, it
 * cuts OCL_ICD_FILENAMES up in place, starts those drivers, drops the ones without a platform, and
 * calls through the tables of the others. Its argument names the driver to use. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CALL(name, object, ...) (*(cl_icd_dispatch **)(object))->name(object, __VA_ARGS__)

static cl_platform_id platform_of(const char *name)
{
    // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): that is what a loader does.
    void *library = dlopen(name, RTLD_NOW);
    void *(*find)(const char *) = library ? dlsym(library, "clGetExtensionFunctionAddress") : NULL;
    clIcdGetPlatformIDsKHR_fn list = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    cl_platform_id platform = NULL;
    if (list && list(1, &platform, NULL) == CL_SUCCESS)
        return platform;
    if (library)
        dlclose(library);
    return NULL;
}

int main(int argc, char **argv)
{
    int others = 0;
    for (char *names = getenv("OCL_ICD_FILENAMES"); names;)
        others += platform_of(strsep(&names, ":")) != NULL;
    cl_platform_id platform = argc == 2 ? platform_of(argv[1]) : NULL;
    if (!platform)
        return 1;
    cl_device_id device = NULL;
    CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context =
        (*(cl_icd_dispatch **)platform)->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = CALL(clCreateCommandQueue, context, device, 0, NULL);
    const char *source = "kernel void fill(global int *out) { out[get_global_id(0)] = 42; }";
    cl_program program = CALL(clCreateProgramWithSource, context, 1, &source, NULL, NULL);
    CALL(clBuildProgram, program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = CALL(clCreateKernel, program, "fill", NULL);
    int values[256] = {0};
    cl_mem out = CALL(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    CALL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &out);
    CALL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &(size_t){256}, &(size_t){64}, 0, NULL,
         NULL);
    CALL(clEnqueueReadBuffer, queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    printf("%d, and %d other platforms\n", values[255], others);
    return 0;
}
