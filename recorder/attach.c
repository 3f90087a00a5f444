/* The two ways into the program, both through OpenCL's loader.
 *
 * Most loaders take a layer (OPENCL_LAYERS), and send each call through its table. The CUDA
 * toolkit's takes none, but loads one more driver (OCL_ICD_FILENAMES). As such a driver the
 * recorder has no platform. It opens the real drivers, and writes its hooks into their tables. The
 * loader then finds the same platforms in the same order as without the recorder. */
#include "log.h"
#include "opencl.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
#define MAX_DRIVERS 32
#define TABLE_ENTRIES (sizeof(cl_icd_dispatch) / sizeof(void *))
enum { LAYER_API_VERSION = 0x4240, LAYER_API_VERSION_100 = 100 };

typedef struct {
    cl_icd_dispatch *table; /* the driver's own, with the hooks in it */
    cl_icd_dispatch original;
} PatchedDriver;

#define HOOK_ENTRY(name) .name = hook_##name,
static const cl_icd_dispatch hooks = {HOOKS(HOOK_ENTRY)};
static const cl_icd_dispatch no_hooks;

static pthread_mutex_t attaching = PTHREAD_MUTEX_INITIALIZER;
static cl_icd_dispatch below_layer;
static atomic_bool is_layer;
static PatchedDriver drivers[MAX_DRIVERS];
static atomic_size_t n_drivers;

const cl_icd_dispatch *driver_of(const void *object)
{
    if (is_layer)
        return &below_layer;
    size_t i = 0;
    while (object && i + 1 < n_drivers && drivers[i].table != *(cl_icd_dispatch *const *)object)
        i++;
    return &drivers[i].original;
}

/* A table is as long as the version of OpenCL that its driver knew. */
static size_t table_size(cl_platform_id platform, const cl_icd_dispatch *table)
{
    char version[256] = "";
    table->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
    return strcmp(version, "OpenCL 3") >= 0 ? sizeof *table
           : strcmp(version, "OpenCL 2.1") >= 0
               ? offsetof(cl_icd_dispatch, clSetProgramReleaseCallback)
           : strcmp(version, "OpenCL 2") >= 0
               ? offsetof(cl_icd_dispatch, clGetKernelSubGroupInfoKHR)
           : strcmp(version, "OpenCL 1.2") >= 0
               ? offsetof(cl_icd_dispatch, clGetDeviceIDsFromD3D11KHR)
               : offsetof(cl_icd_dispatch, clCreateSubDevices);
}

/* A table may share its page with code, in which case the page stays executable. */
static bool make_writable(void *table, size_t size)
{
    size_t into_page = (uintptr_t)table % (size_t)getpagesize();
    char *start = (char *)table - into_page;
    // NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec)
    return mprotect(start, into_page + size, PROT_READ | PROT_WRITE | PROT_EXEC) == 0 ||
           mprotect(start, into_page + size, PROT_READ | PROT_WRITE) == 0;
}

static void patch_platform(cl_platform_id platform)
{
    cl_icd_dispatch *table = *(cl_icd_dispatch **)platform;
    for (size_t i = 0; i < n_drivers; i++)
        if (drivers[i].table == table)
            return;
    size_t size = table && table->clGetPlatformInfo ? table_size(platform, table) : 0;
    if (!size || n_drivers == MAX_DRIVERS || !make_writable(table, size))
        return;
    PatchedDriver *driver = &drivers[n_drivers];
    *driver = (PatchedDriver){table};
    memcpy(&driver->original, table, size);
    n_drivers++;
#define PATCH(name)                                                                                \
    if (driver->original.name)                                                                     \
        table->name = hook_##name;
    HOOKS(PATCH)
}

static void patch_library(const char *name)
{
    // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the loader opens the same names.
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    void *(*find)(const char *) = library ? dlsym(library, "clGetExtensionFunctionAddress") : NULL;
    /* A library that is a layer too is a recorder: this one, or that of an outer recording. */
    if (!find || dlsym(library, "clInitLayer"))
        return;
    clIcdGetPlatformIDsKHR_fn list = (clIcdGetPlatformIDsKHR_fn)find("clIcdGetPlatformIDsKHR");
    cl_platform_id platforms[MAX_DRIVERS];
    cl_uint count = 0;
    if (!list || list(0, NULL, &count) != CL_SUCCESS || count == 0 || count > MAX_DRIVERS ||
        list(count, platforms, NULL) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count; i++)
        patch_platform(platforms[i]);
}

static void patch_vendor_file(const char *path)
{
    FILE *file = fopen(path, "re");
    char name[PATH_MAX];
    // NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): others must wait for the hooks.
    if (file && fgets(name, sizeof name, file)) {
        name[strcspn(name, "\r\n")] = '\0';
        patch_library(name);
    }
    if (file)
        (void)fclose(file);
}

static void patch_listed(const char *variable)
{
    const char *listed = getenv(variable);
    char *names = listed ? strdup(listed) : NULL;
    for (char *rest = names; rest;)
        patch_library(strsep(&rest, ":"));
    free(names);
}

static void patch_drivers(void)
{
    patch_listed(DRIVERS_VARIABLE);
    patch_listed("OCL_ICD_FILENAMES");
    const char *vendors = getenv("OCL_ICD_VENDORS");
    char pattern[PATH_MAX];
    (void)snprintf(pattern, sizeof pattern, "%s/*.icd",
                   vendors && *vendors ? vendors : "/etc/OpenCL/vendors");
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        patch_vendor_file(found.gl_pathv[i]);
    globfree(&found);
}

/* A loader with layers will start this library as one, and need not have any driver touched. */
static bool loader_takes_layers(const void *caller)
{
    Dl_info loader;
    FILE *file = dladdr(caller, &loader) ? fopen(loader.dli_fname, "re") : NULL;
    struct stat info = {0};
    void *text = file && fstat(fileno(file), &info) == 0
                     ? mmap(NULL, info.st_size, PROT_READ, MAP_PRIVATE, fileno(file), 0)
                     : MAP_FAILED;
    bool takes = text != MAP_FAILED && memmem(text, info.st_size, "clInitLayer", 11);
    if (text != MAP_FAILED)
        munmap(text, info.st_size);
    if (file)
        (void)fclose(file);
    return takes;
}

static cl_int list_no_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    (void)room;
    (void)platforms;
    if (count)
        *count = 0;
    return CL_PLATFORM_NOT_FOUND_KHR;
}

EXPORTED void *clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") != 0)
        return NULL;
    pthread_mutex_lock(&attaching);
    if (!is_layer && n_drivers == 0 && !loader_takes_layers(__builtin_return_address(0)) &&
        log_start())
        patch_drivers();
    pthread_mutex_unlock(&attaching);
    return list_no_platforms;
}

EXPORTED cl_int clGetLayerInfo(cl_uint name, size_t size, void *value, size_t *size_of_value);
EXPORTED cl_int clInitLayer(cl_uint n_below, const cl_icd_dispatch *below, cl_uint *n_entries,
                            const cl_icd_dispatch **layer);
EXPORTED cl_int clInitLayerWithProperties(cl_uint n_below, const cl_icd_dispatch *below,
                                          cl_uint *n_entries, const cl_icd_dispatch **layer,
                                          const void *properties);

cl_int clGetLayerInfo(cl_uint name, size_t size, void *value, size_t *size_of_value)
{
    if (name != LAYER_API_VERSION || (value && size < sizeof(cl_uint)))
        return CL_INVALID_VALUE;
    if (value)
        *(cl_uint *)value = LAYER_API_VERSION_100;
    if (size_of_value)
        *size_of_value = sizeof(cl_uint);
    return CL_SUCCESS;
}

/* A process can have several loaders, and may close one. They all lead to the same drivers, so the
 * first serves for all, and stays. */
cl_int clInitLayer(cl_uint n_below, const cl_icd_dispatch *below, cl_uint *n_entries,
                   const cl_icd_dispatch **layer)
{
    *n_entries = n_below < TABLE_ENTRIES ? n_below : TABLE_ENTRIES;
    pthread_mutex_lock(&attaching);
    Dl_info loader;
    if (!is_layer && n_drivers == 0 && log_start()) {
        memcpy(&below_layer, below, *n_entries * sizeof(void *));
        if (dladdr(below->clFinish, &loader))
            dlopen(loader.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
        is_layer = true;
    }
    /* A recorder that is named twice must not call itself. */
    *layer = is_layer && below->clFinish != hook_clFinish ? &hooks : &no_hooks;
    pthread_mutex_unlock(&attaching);
    return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint n_below, const cl_icd_dispatch *below, cl_uint *n_entries,
                                 const cl_icd_dispatch **layer, const void *properties)
{
    (void)properties;
    return clInitLayer(n_below, below, n_entries, layer);
}
