#include "driver.h"

#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <stdlib.h>

#define ENTRY(name)                                                                                \
    {                                                                                              \
        #name, offsetof(Cuda, name)                                                                \
    }

static const struct {
    const char *name;
    size_t offset;
} entries[] = {
    ENTRY(cuInit),
    ENTRY(cuDriverGetVersion),
    ENTRY(cuGetErrorString),
    ENTRY(cuDeviceGetCount),
    ENTRY(cuDeviceGet),
    ENTRY(cuDeviceGetUuid),
    ENTRY(cuDeviceGetAttribute),
    ENTRY(cuDevicePrimaryCtxRetain),
    ENTRY(cuCtxSetCurrent),
    ENTRY(cuCtxSynchronize),
    ENTRY(cuModuleLoadData),
    ENTRY(cuModuleUnload),
    ENTRY(cuModuleGetFunction),
    ENTRY(cuModuleGetGlobal_v2),
    ENTRY(cuFuncSetAttribute),
    ENTRY(cuMemAlloc_v2),
    ENTRY(cuMemFree_v2),
    ENTRY(cuMemsetD8_v2),
    ENTRY(cuMemcpyHtoD_v2),
    ENTRY(cuMemcpyDtoH_v2),
    ENTRY(cuLaunchKernel),
    ENTRY(cuLaunchHostFunc),
    ENTRY(cuEventCreate),
    ENTRY(cuEventRecord),
    ENTRY(cuEventElapsedTime),
    ENTRY(nvrtcCreateProgram),
    ENTRY(nvrtcDestroyProgram),
    ENTRY(nvrtcAddNameExpression),
    ENTRY(nvrtcCompileProgram),
    ENTRY(nvrtcGetProgramLogSize),
    ENTRY(nvrtcGetProgramLog),
    ENTRY(nvrtcGetCUBINSize),
    ENTRY(nvrtcGetCUBIN),
    ENTRY(nvrtcGetLoweredName),
};

/* NVRTC of CUDA 11 has another kind of name, and is not tried. */
#define OLDEST_NVRTC 12

bool cuda_check(const Cuda *cuda, int code, const char *action, GError **error)
{
    const char *text = NULL;
    if (code == 0)
        return true;
    cuda->cuGetErrorString(code, &text);
    return fail(error, STATUS_UNSUPPORTED, "CUDA could not %s: %s", action,
                text ? text : "unknown error");
}

static bool find_entries(Cuda *cuda, void *library, const char *prefix, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        void **entry = (void **)((char *)cuda + entries[i].offset);
        if (g_str_has_prefix(entries[i].name, prefix) &&
            !(*entry = dlsym(library, entries[i].name)))
            return fail(error, STATUS_UNSUPPORTED, "this version of CUDA lacks %s",
                        entries[i].name);
    }
    return true;
}

static bool load_driver(Cuda *cuda, GError **error)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return fail(error, STATUS_UNSUPPORTED, "CUDA's driver, libcuda.so.1, is not installed");
    return find_entries(cuda, library, "cu", error) &&
           cuda_check(cuda, cuda->cuInit(0), "start", error);
}

/* A driver takes no code from a newer major version than its own. */
static bool load_compiler(Cuda *cuda, GError **error)
{
    int version = 0;
    void *library = NULL;
    cuda->cuDriverGetVersion(&version);
    for (int major = version / 1000; !library && major >= OLDEST_NVRTC; major--) {
        g_autofree char *name = g_strdup_printf("libnvrtc.so.%d", major);
        library = dlopen(name, RTLD_NOW);
    }
    if (!library)
        return fail(error, STATUS_UNSUPPORTED,
                    "there is no NVRTC of version %d or later that the driver takes; install the "
                    "CUDA toolkit, and put its libraries on LD_LIBRARY_PATH",
                    OLDEST_NVRTC);
    if (!find_entries(cuda, library, "nvrtc", error))
        return false;
    Dl_info found = {0};
    dladdr((void *)cuda->nvrtcCreateProgram, &found);
    cuda->toolkit = g_path_get_dirname(found.dli_fname);
    return true;
}

static bool find_gpu(const Cuda *cuda, const Device *device, int *gpu, GError **error)
{
    uint8_t wanted[CL_UUID_SIZE_KHR] = {0};
    clGetDeviceInfo(device->id, CL_DEVICE_UUID_KHR, sizeof wanted, wanted, NULL);
    int count = 0;
    cuda->cuDeviceGetCount(&count);
    for (int ordinal = 0; ordinal < count; ordinal++) {
        uint8_t uuid[CL_UUID_SIZE_KHR];
        if (cuda->cuDeviceGet(gpu, ordinal) == 0 &&
            (count == 1 ||
             (cuda->cuDeviceGetUuid(uuid, *gpu) == 0 && memcmp(uuid, wanted, sizeof uuid) == 0)))
            return true;
    }
    return fail(error, STATUS_UNSUPPORTED, "none of CUDA's %d devices is the chosen one", count);
}

static bool open_gpu(Cuda *cuda, int gpu, GError **error)
{
    int major = 0;
    int minor = 0;
    int code = cuda->cuDeviceGetAttribute(&major, CUDA_CAPABILITY_MAJOR, gpu);
    code = code ? code : cuda->cuDeviceGetAttribute(&minor, CUDA_CAPABILITY_MINOR, gpu);
    cuda->capability = 10 * major + minor;
    code = code ? code : cuda->cuDevicePrimaryCtxRetain(&cuda->context, gpu);
    code = code ? code : cuda->cuCtxSetCurrent(cuda->context);
    code = code ? code : cuda->cuEventCreate(&cuda->start, 0);
    code = code ? code : cuda->cuEventCreate(&cuda->end, 0);
    return cuda_check(cuda, code, "open the device", error);
}

const Cuda *cuda_open(const Device *device, GError **error)
{
    /* A process opens only one device. */
    static Cuda cuda;
    int gpu = 0;
    bool is_open =
        cuda.end ? cuda_check(&cuda, cuda.cuCtxSetCurrent(cuda.context), "use the device", error)
                 : load_driver(&cuda, error) && (cuda.toolkit || load_compiler(&cuda, error)) &&
                       find_gpu(&cuda, device, &gpu, error) && open_gpu(&cuda, gpu, error);
    return is_open ? &cuda : NULL;
}
