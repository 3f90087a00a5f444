#include "build.h"

static char *build_log(const Device *device, cl_program program)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = g_malloc0(size + 1);
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return g_strstrip(log);
}

cl_kernel build_kernel(const Device *device, GBytes *source, const char *options, const char *name,
                       json_t *reply, GError **error)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(source, &size);
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(device->context, 1, &text, &size, &code);
    if (!opencl_check(code, "take the source", error))
        return NULL;

    code = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    g_autofree char *log = build_log(device, program);
    json_put_text(reply, "log", log);
    cl_kernel kernel = code == CL_SUCCESS ? clCreateKernel(program, name, &code) : NULL;
    clReleaseProgram(program);
    if (!opencl_check(code, "build the kernel", error))
        return NULL;

    size_t max_group_size = 0;
    clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof max_group_size,
                             &max_group_size, NULL);
    json_put_int(reply, "max_group_size", (int64_t)max_group_size);
    return kernel;
}
