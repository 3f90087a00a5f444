#include "fit.h"

#include "base/statistics.h"
#include "build.h"

#include <math.h>

static const char source[] =
#include "fit.inc"
    ;

#define STEPS 16
#define GROUP 256
#define LAUNCH_MS 0.5
#define SAMPLES 5
#define LAUNCH_SAMPLES 51
#define ROW_BYTES 16 /* per work-item */
#define IDLE_ROUNDS 256
#define LINE_BYTES 128
#define IMAGE_EDGE 64
/* What fits in the cache of any unit, and in any shared cache but not in a unit's. */
#define TINY_BYTES (8 << 10)
#define SMALL_BYTES (2 << 20)

typedef struct {
    Rig *rig;
    GError *failure;
    size_t group;
    size_t warp;
    size_t filling; /* work-items that keep every unit full */
    double launch_ns;
    cl_uint seed;
    cl_mem image;
} Fitter;

typedef struct {
    const char *kernel;
    size_t items;
    size_t group;
    size_t bytes;       /* of the data that it uses */
    size_t local_bytes; /* at least a word for each work-item */
} Task;

static cl_kernel kernel_for(Fitter *fitter, const Task *task)
{
    g_autoptr(GBytes) text = g_bytes_new_static(source, strlen(source));
    g_auto(BuildReply) built = {0};
    cl_kernel kernel = fitter->failure
                           ? NULL
                           : build_kernel(fitter->rig->device, text, "-DSTEPS=" G_STRINGIFY(STEPS),
                                          task->kernel, &built, &fitter->failure);
    if (!kernel) {
        fitter->rig->code = CL_BUILD_PROGRAM_FAILURE;
        return NULL;
    }
    cl_uint words = task->bytes / sizeof words;
    rig_set_argument(fitter->rig, kernel, 2, sizeof words, &words);
    rig_set_argument(fitter->rig, kernel, 4, MAX(task->local_bytes, task->group * sizeof words),
                     NULL);
    if (fitter->image)
        rig_set_argument(fitter->rig, kernel, 5, sizeof(cl_mem), &fitter->image);
    return kernel;
}

/* Each launch takes another way through the data. */
static double launch_ns(Fitter *fitter, const Probe *probe)
{
    fitter->seed = (fitter->seed + 104729) % INT32_MAX;
    rig_set_argument(fitter->rig, probe->kernel, 3, sizeof fitter->seed, &fitter->seed);
    return 1e6 * rig_device_ms(fitter->rig, probe);
}

/* Of one launch, or with `rounds` of one step of each work-item. The rounds grow as needed. */
static double task_ns(Fitter *fitter, Task task, cl_uint rounds)
{
    g_autoptr(ClKernel) kernel = kernel_for(fitter, &task);
    Probe probe = {kernel, task.items, task.group, rounds};
    launch_ns(fitter, &probe);
    while (probe.rounds && probe.rounds < INT32_MAX && fitter->rig->code == CL_SUCCESS &&
           launch_ns(fitter, &probe) < LAUNCH_MS * 1e6)
        probe.rounds *= 2;
    double samples[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++)
        samples[i] = launch_ns(fitter, &probe);
    double ns = median_of(samples, SAMPLES);
    return fmax(ns - fitter->launch_ns, ns / 2) / (rounds ? (double)probe.rounds * STEPS : 1);
}

/* Per step of a work-item, where the whole GPU is at work. */
static double full_ns(Fitter *fitter, const char *kernel, size_t bytes)
{
    return task_ns(fitter, (Task){kernel, fitter->filling, fitter->group, bytes}, 1) /
           (double)fitter->filling;
}

static double cycles_of(const Fitter *fitter, double ns)
{
    return ns * fitter->rig->traits->clock_mhz / 1000;
}

/* For which a step of one work-item occupies its unit. */
static double unit_cycles(Fitter *fitter, const char *kernel, size_t bytes)
{
    return cycles_of(fitter, full_ns(fitter, kernel, bytes)) * fitter->rig->traits->compute_units;
}

/* That a step takes where nothing else runs. Data that a cache may hold is read several times. */
static double lone_cycles(Fitter *fitter, const char *kernel, size_t bytes)
{
    cl_uint rounds = bytes <= 2UL * SMALL_BYTES ? 1 + 8 * bytes / LINE_BYTES / STEPS : 1;
    return cycles_of(fitter, task_ns(fitter, (Task){kernel, 1, 1, bytes}, rounds));
}

/* As oclude times any kernel: queued behind a transfer. */
static double empty_launch_ns(Fitter *fitter)
{
    Rig *rig = fitter->rig;
    Task task = {"idle", 1, 1};
    g_autoptr(ClKernel) kernel = kernel_for(fitter, &task);
    double samples[LAUNCH_SAMPLES];
    for (size_t i = 0; i < LAUNCH_SAMPLES; i++) {
        if (rig->code == CL_SUCCESS)
            rig->code = clEnqueueWriteBuffer(rig->device->queue, rig->buffers[0], false, 0,
                                             SMALL_BYTES, rig->host, 0, NULL, NULL);
        samples[i] = launch_ns(fitter, &(Probe){kernel, 1, 1});
    }
    return median_of(samples, LAUNCH_SAMPLES);
}

static size_t preferred_warp(Fitter *fitter)
{
    g_autoptr(ClKernel) kernel = kernel_for(fitter, &(Task){"idle", 1, 1});
    size_t multiple = 1;
    if (kernel)
        clGetKernelWorkGroupInfo(kernel, fitter->rig->device->id,
                                 CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof multiple,
                                 &multiple, NULL);
    return CLAMP(multiple, 1, MIN(fitter->group, 64));
}

/* How many such work-groups a unit runs at once. */
static double resident_groups(Fitter *fitter, size_t group, size_t local_bytes)
{
    Rig *rig = fitter->rig;
    Task task = {"count_resident", group * 256 * rig->traits->compute_units, group, 0, local_bytes};
    g_autoptr(ClKernel) kernel = kernel_for(fitter, &task);
    launch_ns(fitter, &(Probe){kernel, task.items, group, 64});
    cl_uint counts[2] = {0};
    if (rig->code == CL_SUCCESS)
        rig->code = clEnqueueReadBuffer(rig->device->queue, rig->buffers[0], true, 0, sizeof counts,
                                        counts, 0, NULL, NULL);
    rig_transfer_ms(rig, TO_DEVICE, sizeof counts);
    return fmax(round((double)counts[1] / rig->traits->compute_units), 1);
}

/* The most that resident work-groups of any size hold, each with what the GPU reserves for it. */
static double local_bytes_per_unit(Fitter *fitter, double reserved)
{
    double most = 0;
    for (size_t parts = 4; parts < 16; parts++) {
        size_t bytes = fitter->rig->traits->local_bytes * 3 / parts / 128 * 128;
        most =
            fmax(most, resident_groups(fitter, fitter->warp, bytes) * ((double)bytes + reserved));
    }
    return most;
}

/* A cache serves half of the random reads from data of twice its size. */
static double cache_bytes(Fitter *fitter, double (*time)(Fitter *, const char *, size_t),
                          const char *kernel, size_t least, size_t most)
{
    double hit = time(fitter, kernel, least);
    double miss = time(fitter, kernel, most);
    double bytes = (double)least;
    while (bytes < (double)most && time(fitter, kernel, (size_t)bytes) < (hit + miss) / 2)
        bytes *= 1.1;
    return round(bytes / 2 / 1024) * 1024;
}

static double pixel_cycles(Fitter *fitter)
{
    Rig *rig = fitter->rig;
    if (rig->code == CL_SUCCESS)
        fitter->image = clCreateImage(
            rig->device->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
            &(cl_image_format){CL_RGBA, CL_FLOAT},
            &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, IMAGE_EDGE, IMAGE_EDGE}, rig->host, &rig->code);
    double cycles = unit_cycles(fitter, "pixels", 0) * (double)fitter->warp;
    g_clear_pointer(&fitter->image, clReleaseMemObject);
    return cycles;
}

static void fit_shape(Fitter *fitter, json_t *shape)
{
    const DeviceInfo *traits = fitter->rig->traits;
    double reserved = traits->nvidia_generation >= 8 ? 1024 : 0;
    size_t full_groups = (size_t)resident_groups(fitter, fitter->group, 0);
    fitter->filling = 2 * full_groups * fitter->group * traits->compute_units;
    json_put_int(shape, "warp_size", (int64_t)fitter->warp);
    json_put_int(shape, "warps_per_unit", (int64_t)(full_groups * fitter->group / fitter->warp));
    json_put_int(shape, "groups_per_unit", (int64_t)resident_groups(fitter, fitter->warp, 0));
    json_put_int(shape, "reserved_local_bytes", (int64_t)reserved);
    json_put_int(shape, "local_bytes_per_unit", (int64_t)local_bytes_per_unit(fitter, reserved));
    json_put_int(shape, "unit_cache_bytes",
                 (int64_t)cache_bytes(fitter, lone_cycles, "chase_scattered", TINY_BYTES,
                                      2UL * SMALL_BYTES));
    json_put_int(shape, "shared_cache_bytes",
                 (int64_t)cache_bytes(fitter, full_ns, "read_scattered", 2UL * SMALL_BYTES,
                                      fitter->rig->size));
}

static void fit_rates(Fitter *fitter, double peak_gb_s, json_t *fitted)
{
    size_t all = fitter->rig->size;
    size_t some = MIN(4UL * SMALL_BYTES, all);
    double warp = (double)fitter->warp;
    size_t groups = 64 * fitter->filling / fitter->warp;
    json_put_real(fitted, "launch_us", fitter->launch_ns / 1000);
    json_put_real(fitted, "group_ns",
                  task_ns(fitter, (Task){"idle", groups * fitter->warp, fitter->warp}, 0) /
                      (double)groups);
    json_put_real(fitted, "issue_share", 1);
    json_put_real(fitted, "other_cost",
                  full_ns(fitter, "integers", 0) / 2 /
                      full_ns(fitter, "dependent_instructions", 0));
    json_put_real(fitted, "special_cycles", unit_cycles(fitter, "special", 0) * warp);
    json_put_real(fitted, "line_cycles", unit_cycles(fitter, "read_scattered", TINY_BYTES));
    if (fitter->rig->traits->images)
        json_put_real(fitted, "pixel_cycles", pixel_cycles(fitter));
    json_put_real(fitted, "shared_cache_gb_s", ROW_BYTES / full_ns(fitter, "read_rows", some));
    json_put_real(fitted, "shared_cache_store_gb_s",
                  ROW_BYTES / full_ns(fitter, "write_rows", some));
    json_put_real(fitted, "request_ns", full_ns(fitter, "read_scattered", some));
    json_put_real(fitted, "store_request_ns", full_ns(fitter, "write_scattered", some));
    json_put_real(fitted, "atomic_ns", full_ns(fitter, "crowded_atomics", 0) * 32);
    json_put_real(fitted, "scattered_ns", full_ns(fitter, "read_scattered", all));
    json_put_real(fitted, "scattered_store_ns", full_ns(fitter, "write_scattered", all));
    Task copy = {"copy", all / 2 / ROW_BYTES, fitter->group};
    json_put_real(fitted, "memory_share", (double)all / task_ns(fitter, copy, 0) / peak_gb_s);
}

/* From the end of one work-group to the start of the next in its place. With the largest groups,
 * that takes longer than handing them out. */
static double group_cycles(Fitter *fitter)
{
    size_t group = MIN(fitter->rig->traits->max_group_size, 4UL * GROUP);
    size_t items = IDLE_ROUNDS * (fitter->filling / 2 / group) * group;
    return cycles_of(fitter, task_ns(fitter, (Task){"idle", items, group}, 0)) / IDLE_ROUNDS;
}

static void fit_latencies(Fitter *fitter, json_t *fitted)
{
    json_put_real(fitted, "group_cycles", group_cycles(fitter));
    json_put_real(fitted, "instruction_cycles", lone_cycles(fitter, "dependent_instructions", 0));
    json_put_real(fitted, "local_cycles", lone_cycles(fitter, "chase_local", 0));
    json_put_real(fitted, "hit_cycles", lone_cycles(fitter, "chase", 0));
    json_put_real(fitted, "shared_hit_cycles",
                  lone_cycles(fitter, "chase_scattered", 2UL * SMALL_BYTES));
    json_put_real(fitted, "miss_cycles", lone_cycles(fitter, "chase_scattered", fitter->rig->size));
    json_put_real(
        fitted, "barrier_cycles",
        cycles_of(fitter, task_ns(fitter, (Task){"barriers", fitter->group, fitter->group}, 1)));
}

bool fit_gpu(Rig *rig, double peak_gb_s, json_t *profile, GError **error)
{
    Fitter fitter = {rig, .group = MIN(GROUP, rig->traits->max_group_size)};
    fitter.warp = preferred_warp(&fitter);
    fitter.launch_ns = empty_launch_ns(&fitter);
    fit_shape(&fitter, json_put_object(profile, "architecture"));
    fit_rates(&fitter, peak_gb_s, json_put_object(profile, "fitted"));
    fit_latencies(&fitter, json_put_object(profile, "fitted"));
    if (fitter.failure)
        g_propagate_error(error, fitter.failure);
    return !fitter.failure;
}
