/* The parts of CUDA's driver and of its compiler NVRTC that oclude uses. Both are loaded when first
 * needed, so oclude builds and runs without them. The types follow their documented interfaces. */
#pragma once

#include "../device.h"

typedef uint64_t CudaPointer;
typedef struct CudaHandle *CudaHandle; /* of a context, module, function, event or program */

enum {
    CUDA_CAPABILITY_MAJOR = 75,
    CUDA_CAPABILITY_MINOR = 76,
    CUDA_MOST_DYNAMIC_SHARED = 8,
};

/* All return 0 for success. */
typedef struct {
    int (*cuInit)(unsigned flags);
    int (*cuDriverGetVersion)(int *version);
    int (*cuGetErrorString)(int code, const char **text);
    int (*cuDeviceGetCount)(int *count);
    int (*cuDeviceGet)(int *device, int ordinal);
    int (*cuDeviceGetUuid)(uint8_t uuid[16], int device);
    int (*cuDeviceGetAttribute)(int *value, int attribute, int device);
    int (*cuDevicePrimaryCtxRetain)(CudaHandle *context, int device);
    int (*cuCtxSetCurrent)(CudaHandle context);
    int (*cuCtxSynchronize)(void);
    int (*cuModuleLoadData)(CudaHandle *module, const void *image);
    int (*cuModuleUnload)(CudaHandle module);
    int (*cuModuleGetFunction)(CudaHandle *function, CudaHandle module, const char *symbol);
    int (*cuModuleGetGlobal_v2)(CudaPointer *address, size_t *bytes, CudaHandle module,
                                const char *symbol);
    int (*cuFuncSetAttribute)(CudaHandle function, int attribute, int value);
    int (*cuMemAlloc_v2)(CudaPointer *address, size_t bytes);
    int (*cuMemFree_v2)(CudaPointer address);
    int (*cuMemsetD8_v2)(CudaPointer address, uint8_t value, size_t bytes);
    int (*cuMemcpyHtoD_v2)(CudaPointer to, const void *from, size_t bytes);
    int (*cuMemcpyDtoH_v2)(void *to, CudaPointer from, size_t bytes);
    int (*cuLaunchKernel)(CudaHandle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z,
                          unsigned shared_bytes, CudaHandle stream, void **parameters,
                          void **extra);
    int (*cuLaunchHostFunc)(CudaHandle stream, void (*function)(void *data), void *data);
    int (*cuEventCreate)(CudaHandle *event, unsigned flags);
    int (*cuEventRecord)(CudaHandle event, CudaHandle stream);
    int (*cuEventElapsedTime)(float *ms, CudaHandle start, CudaHandle end);

    int (*nvrtcCreateProgram)(CudaHandle *program, const char *source, const char *name,
                              int n_headers, const char *const *headers, const char *const *names);
    int (*nvrtcDestroyProgram)(CudaHandle *program);
    int (*nvrtcAddNameExpression)(CudaHandle program, const char *expression);
    int (*nvrtcCompileProgram)(CudaHandle program, int n_options, const char *const *options);
    int (*nvrtcGetProgramLogSize)(CudaHandle program, size_t *bytes);
    int (*nvrtcGetProgramLog)(CudaHandle program, char *log);
    int (*nvrtcGetCUBINSize)(CudaHandle program, size_t *bytes);
    int (*nvrtcGetCUBIN)(CudaHandle program, char *image);
    int (*nvrtcGetLoweredName)(CudaHandle program, const char *expression, const char **symbol);

    CudaHandle context;
    CudaHandle start; /* two events */
    CudaHandle end;
    int capability; /* such as 90 */
    char *toolkit;  /* the folder that has NVRTC's library */
} Cuda;

/* Borrowed. Its context is on the same GPU as the OpenCL device, and is current. */
const Cuda *cuda_open(const Device *device, GError **error);
/* `action` completes "CUDA could not". */
bool cuda_check(const Cuda *cuda, int code, const char *action, GError **error);
