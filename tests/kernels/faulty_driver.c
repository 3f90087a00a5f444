/* Preloaded, this makes the OpenCL driver fail. FAULT=N fails every call from the Nth place in the
 * runner that makes one, and names the function in the link "failed". Other values of FAULT
 * change an answer. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    OUT_OF_RESOURCES = -5,
    TYPE_GPU = 4,
    DEVICE_TYPE = 0x1000,
    DEVICE_VERSION = 0x102F,
    MAX_DEPTH = 0x1015,
    COMMAND_END = 0x1283,
    DEVICE_VENDOR = 0x102C
};

/* Every argument of these calls is passed as a word, and none has more than eleven. */
typedef intptr_t Word;
#define WORDS Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k
#define PASSED a, b, c, d, e, f, g, h, i, j, k

static int fault_is(const char *name)
{
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

/* A runner that replaces the first meets its places in another order, so the link names the place.
 */
static int must_fail(const char *name, void *caller)
{
    static void *callers[256];
    size_t place = 0;
    while (callers[place] && callers[place] != caller)
        place++;
    callers[place] = caller;

    Dl_info program = {0};
    dladdr(caller, &program);
    char number[24];
    char own[96];
    char chosen[96] = "";
    (void)snprintf(number, sizeof number, "%zu", place + 1);
    (void)snprintf(own, sizeof own, "%s %tx", name, (char *)caller - (char *)program.dli_fbase);
    return (fault_is(number) && symlink(own, "failed") == 0) ||
           (readlink("failed", chosen, sizeof chosen - 1) > 0 && strcmp(chosen, own) == 0);
}

static void change_answer(Word query, Word answer)
{
    if (answer && query == DEVICE_VERSION && fault_is("old"))
        ((char *)answer)[7] = ((char *)answer)[9] = '1';
    if (answer && query == DEVICE_VENDOR && fault_is("nvidia"))
        memcpy((char *)answer, "NVIDIA", sizeof "NVIDIA");
    if (answer && query == DEVICE_TYPE && fault_is("gpu"))
        *(uint64_t *)answer = TYPE_GPU;
    if (answer && query == MAX_DEPTH && fault_is("shallow"))
        *(size_t *)answer = 4;
    if (answer && query == COMMAND_END && fault_is("backwards"))
        *(uint64_t *)answer = 0;
}

#define REAL(name) ((Word(*)(WORDS))dlsym(RTLD_NEXT, #name))(PASSED)
#define COMMAND(name)                                                                              \
    Word name(WORDS)                                                                               \
    {                                                                                              \
        return must_fail(#name, __builtin_return_address(0)) ? OUT_OF_RESOURCES : REAL(name);      \
    }
#define QUERY(name)                                                                                \
    Word name(WORDS)                                                                               \
    {                                                                                              \
        Word code = must_fail(#name, __builtin_return_address(0)) ? OUT_OF_RESOURCES : REAL(name); \
        change_answer(b, d);                                                                       \
        return code;                                                                               \
    }
#define MAKER(name, code)                                                                          \
    Word name(WORDS)                                                                               \
    {                                                                                              \
        if (!must_fail(#name, __builtin_return_address(0)))                                        \
            return REAL(name);                                                                     \
        *(int32_t *)(code) = OUT_OF_RESOURCES;                                                     \
        return 0;                                                                                  \
    }

COMMAND(clBuildProgram)
COMMAND(clEnqueueCopyBuffer)
COMMAND(clEnqueueFillBuffer)
COMMAND(clEnqueueNDRangeKernel)
COMMAND(clEnqueueReadBuffer)
COMMAND(clEnqueueReadImage)
COMMAND(clEnqueueUnmapMemObject)
COMMAND(clEnqueueWriteBuffer)
COMMAND(clEnqueueWriteImage)
COMMAND(clFinish)
COMMAND(clFlush)
COMMAND(clGetDeviceIDs)
COMMAND(clGetEventInfo)
COMMAND(clGetKernelWorkGroupInfo)
COMMAND(clGetPlatformIDs)
COMMAND(clGetPlatformInfo)
COMMAND(clGetProgramBuildInfo)
COMMAND(clSetKernelArg)
COMMAND(clWaitForEvents)
QUERY(clGetDeviceInfo)
QUERY(clGetEventProfilingInfo)
MAKER(clCreateBuffer, e)
MAKER(clCreateCommandQueue, d)
MAKER(clCreateContext, f)
MAKER(clCreateImage, f)
MAKER(clCreateKernel, c)
MAKER(clCreateProgramWithSource, e)
MAKER(clCreateSampler, e)
MAKER(clCreateSubBuffer, e)
MAKER(clEnqueueMapBuffer, j)
