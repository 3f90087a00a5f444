/* Stands in for libcuda and for NVRTC. Its memory is the host's, and in place of running a kernel
 * of cuda/memory.cu it writes what that would see to the file CUDA_LAUNCHES. CUDA_FAULT names a
 * function that fails. With -DDRIVER_ONLY it leaves compiling to a real NVRTC. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int width;
    float *elements;
} Matrix;

typedef struct {
    Matrix sides[2];
    const int *picks;
} Pair;

static struct {
    char *symbol;
    _Alignas(16) char bytes[1 << 16];
} variables[64];

static int outcome(const char *function)
{
    const char *fault = getenv("CUDA_FAULT");
    return fault && strcmp(fault, function) == 0;
}

/* All parameters that matter are passed as words. */
#define CALL(name, ...)                                                                            \
    int name(intptr_t a, intptr_t b, intptr_t c, intptr_t d)                                       \
    {                                                                                              \
        (void)a, (void)b, (void)c, (void)d;                                                        \
        if (outcome(#name))                                                                        \
            return 1;                                                                              \
        __VA_ARGS__;                                                                               \
        return 0;                                                                                  \
    }

static void *variable(const char *symbol)
{
    size_t i = 0;
    while (variables[i].symbol && strcmp(variables[i].symbol, symbol) != 0)
        i++;
    variables[i].symbol = variables[i].symbol ? variables[i].symbol : strdup(symbol);
    return variables[i].bytes;
}

static void write_name(char *to, const char *name)
{
    memcpy(to, name, strlen(name) + 1);
}

CALL(cuInit)
CALL(cuDriverGetVersion, *(int *)a = 13000)
CALL(cuGetErrorString, *(const char **)b = "a made-up fault")
CALL(cuDeviceGetCount, *(int *)a = 1)
CALL(cuDeviceGet, *(int *)a = 0)
CALL(cuDeviceGetUuid, memset((void *)a, 1, 16))
CALL(cuDeviceGetAttribute, *(int *)a = (int)b == 75 ? 9 : 0)
CALL(cuDevicePrimaryCtxRetain, *(void **)a = variables)
CALL(cuCtxSetCurrent)
CALL(cuCtxSynchronize)
CALL(cuModuleLoadData, *(void **)a = variables)
CALL(cuModuleUnload)
CALL(cuModuleGetFunction, write_name(*(char **)a = variable("the kernel"), (char *)c))
CALL(cuModuleGetGlobal_v2, *(void **)a = variable((char *)d),
     *(size_t *)b = sizeof variables->bytes)
CALL(cuFuncSetAttribute)
CALL(cuMemAlloc_v2, *(void **)a = calloc(1, b))
CALL(cuMemFree_v2, free((void *)a))
CALL(cuMemsetD8_v2, memset((void *)a, (uint8_t)b, c))
CALL(cuMemcpyHtoD_v2, memcpy((void *)a, (void *)b, c))
CALL(cuMemcpyDtoH_v2, memcpy((void *)a, (void *)b, c))
CALL(cuEventCreate, *(void **)a = variables)
CALL(cuLaunchHostFunc, ((void (*)(void *))b)((void *)c))
CALL(cuEventRecord)
CALL(cuEventElapsedTime, *(float *)a = 0.25F)

static void describe(FILE *log, const char *kernel, void **parameters)
{
    if (strcmp(kernel, "&variables") == 0) {
        int *total = variable("&total");
        (void)fprintf(log, " weights[3]=%g given[1]=%g shift=%d start=%d total=%d",
                      ((float *)variable("&weights"))[3], ((float *)variable("&given"))[1],
                      *(int *)variable("&shift"), *(int *)variable("&start"), *total);
        *total += 5;
    } else if (strcmp(kernel, "&members") == 0) {
        const Pair *pair = parameters[1];
        (void)fprintf(log, " width=%d first[2]=%g second[0]=%g picks[1]=%d out=%d",
                      pair->sides[0].width, pair->sides[0].elements[2], pair->sides[1].elements[0],
                      pair->picks[1], ((Matrix *)parameters[0])->elements != NULL);
    } else if (strcmp(kernel, "&through_variables") == 0) {
        const Matrix *fixed = variable("&fixed");
        (void)fprintf(log, " width=%d elements[5]=%g scratch=%d", fixed->width, fixed->elements[5],
                      *(float **)variable("&scratch") != NULL);
    } else if (strcmp(kernel, "&any_memory") == 0) {
        (void)fprintf(log, " in-out=%td", *(float **)parameters[1] - *(float **)parameters[0]);
    }
}

int cuLaunchKernel(const char *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                   void *stream, void **parameters, void **extra)
{
    (void)stream, (void)extra;
    const char *path = getenv("CUDA_LAUNCHES");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        (void)fprintf(log, "%s<<<%ux%ux%u, %ux%ux%u, %u>>>", kernel, grid_x, grid_y, grid_z,
                      block_x, block_y, block_z, shared);
        describe(log, kernel, parameters);
        (void)fputc('\n', log);
        (void)fclose(log);
    }
    return outcome("cuLaunchKernel");
}

#ifdef DRIVER_ONLY
/* NVRTC asks for the driver's cache this way. */
int cuGetExportTable(void)
{
    return 1;
}
#else
CALL(nvrtcCreateProgram)
CALL(nvrtcDestroyProgram)
CALL(nvrtcAddNameExpression)
CALL(nvrtcCompileProgram)
static const char *build_log(void)
{
    const char *given = getenv("CUDA_LOG");
    return given ? given : "the log";
}

CALL(nvrtcGetProgramLogSize, *(size_t *)b = strlen(build_log()) + 1)
CALL(nvrtcGetProgramLog, memcpy((char *)b, build_log(), strlen(build_log()) + 1))
CALL(nvrtcGetCUBINSize, *(size_t *)b = 1)
CALL(nvrtcGetCUBIN)
CALL(nvrtcGetLoweredName, *(intptr_t *)c = b)
#endif
