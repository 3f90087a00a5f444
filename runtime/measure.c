#include "measure.h"

#include "base/statistics.h"
#include "build.h"

static const char peaks_source[] =
#include "peaks.inc"
    ;

#define LATENCY_SAMPLES 201
#define SMALLEST_TRANSFER (1 << 6)
#define LARGEST_TRANSFER (1 << 30)
/* Each size and each peak is repeated for about this long. */
#define TRANSFER_MS 20.0
#define PEAK_MS 250.0
#define PEAK_LAUNCH_MS 10.0
#define STEPS 16
#define TILE_BYTES 16384
#define GROUP 256
#define GROUPS_PER_UNIT 64

typedef enum { TO_DEVICE, TO_HOST, ON_DEVICE, N_DIRECTIONS } Direction;
static const char *const direction_names[] = {"host_to_device", "device_to_host",
                                              "device_to_device"};

typedef struct {
    const Device *device;
    const DeviceInfo *traits;
    size_t size; /* of both buffers and of the host's memory */
    cl_mem buffers[2];
    void *host;
    cl_int code; /* the first failure; later calls then do nothing */
} Rig;

static void rig_clear(Rig *rig)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rig->buffers); i++)
        g_clear_pointer(&rig->buffers[i], clReleaseMemObject);
    g_free(rig->host);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rig, rig_clear)

static void finish(Rig *rig, cl_command_queue queue)
{
    if (rig->code == CL_SUCCESS)
        rig->code = clFinish(queue);
}

/* Wall time, as a program that waits for the data sees it. */
static double transfer_ms(Rig *rig, Direction direction, size_t bytes)
{
    cl_command_queue queue = rig->device->queue;
    double start = now_ms();
    if (rig->code == CL_SUCCESS)
        rig->code = direction == TO_DEVICE ? clEnqueueWriteBuffer(queue, rig->buffers[0], true, 0,
                                                                  bytes, rig->host, 0, NULL, NULL)
                    : direction == TO_HOST
                        ? clEnqueueReadBuffer(queue, rig->buffers[0], true, 0, bytes, rig->host, 0,
                                              NULL, NULL)
                        : clEnqueueCopyBuffer(queue, rig->buffers[0], rig->buffers[1], 0, 0, bytes,
                                              0, NULL, NULL);
    finish(rig, queue);
    return now_ms() - start;
}

static void rig_init(Rig *rig)
{
    uint64_t room = MIN(rig->traits->max_buffer_bytes, rig->traits->global_bytes / 4);
    for (rig->size = LARGEST_TRANSFER; rig->size > room;)
        rig->size /= 4;
    for (size_t i = 0; i < G_N_ELEMENTS(rig->buffers) && rig->code == CL_SUCCESS; i++)
        rig->buffers[i] =
            clCreateBuffer(rig->device->context, CL_MEM_READ_WRITE, rig->size, NULL, &rig->code);
    rig->host = g_try_malloc0(rig->size);
    if (!rig->host)
        rig->code = CL_OUT_OF_HOST_MEMORY;
    /* Memory is slow when it is first touched. */
    for (Direction direction = TO_DEVICE; direction < N_DIRECTIONS; direction++)
        transfer_ms(rig, direction, rig->size);
}

static double median_transfer_ms(Rig *rig, Direction direction, size_t bytes)
{
    double samples[LATENCY_SAMPLES];
    size_t count = 0;
    for (double spent = 0; count < LATENCY_SAMPLES && spent < TRANSFER_MS; count++)
        spent += samples[count] = transfer_ms(rig, direction, bytes);
    return median_of(samples, count);
}

static void measure_transfers(Rig *rig, json_t *profile)
{
    for (Direction direction = TO_DEVICE; direction < N_DIRECTIONS; direction++) {
        const char *name = direction_names[direction];
        json_object_set_new(json_put_object(profile, "latency_ms"), name,
                            json_real(median_transfer_ms(rig, direction, 1)));
        json_t *rates = json_put_array(json_put_object(profile, "transfer_gb_s"), name);
        for (size_t bytes = SMALLEST_TRANSFER; bytes <= rig->size; bytes *= 4)
            json_array_append_new(
                rates, json_pack("{sIso}", "bytes", (json_int_t)bytes, "gb_s",
                                 json_measure((double)bytes /
                                              median_transfer_ms(rig, direction, bytes) / 1e6)));
    }
}

typedef struct {
    cl_kernel kernel;
    size_t items;
    size_t group;
    cl_uint rounds;
} Workload;

static void enqueue(Rig *rig, cl_command_queue queue, const Workload *job, cl_event *event)
{
    if (rig->code == CL_SUCCESS)
        rig->code = clSetKernelArg(job->kernel, 0, sizeof(cl_mem), &rig->buffers[0]);
    if (rig->code == CL_SUCCESS)
        rig->code = clSetKernelArg(job->kernel, 1, sizeof job->rounds, &job->rounds);
    if (rig->code == CL_SUCCESS)
        rig->code = clEnqueueNDRangeKernel(queue, job->kernel, 1, NULL, &job->items, &job->group, 0,
                                           NULL, event);
}

/* The two queues take turns, so that both see the same machine. */
static void measure_launches(Rig *rig, cl_kernel nothing, json_t *profile)
{
    cl_command_queue queues[] = {
        clCreateCommandQueue(rig->device->context, rig->device->id, 0, &rig->code),
        rig->device->queue};
    double samples[2][LATENCY_SAMPLES];
    for (size_t i = 0; i < 2UL * LATENCY_SAMPLES; i++) {
        cl_event event = NULL;
        double start = now_ms();
        enqueue(rig, queues[i % 2], &(Workload){nothing, 1, 1, 0}, &event);
        finish(rig, queues[i % 2]);
        samples[i % 2][i / 2] = now_ms() - start;
        g_clear_pointer(&event, clReleaseEvent);
    }
    g_clear_pointer(&queues[0], clReleaseCommandQueue);
    double plain = median_of(samples[0], LATENCY_SAMPLES);
    json_object_update_new(json_put_object(profile, "latency_ms"),
                           json_pack("{sfsf}", "launch", plain, "profiling_overhead",
                                     median_of(samples[1], LATENCY_SAMPLES) - plain));
}

static double device_ms(Rig *rig, const Workload *job)
{
    cl_event event = NULL;
    double ms = 0;
    enqueue(rig, rig->device->queue, job, &event);
    if (event && !opencl_finish_event(event, &ms, NULL))
        rig->code = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return ms;
}

/* Billions of `per_round` per second, in the best launch. With `rounds`, they grow until a launch
 * is long enough to time. */
static json_t *peak_rate(Rig *rig, Workload job, double per_round)
{
    device_ms(rig, &job);
    while (job.rounds && job.rounds < INT32_MAX && device_ms(rig, &job) < PEAK_LAUNCH_MS &&
           rig->code == CL_SUCCESS)
        job.rounds *= 2;
    double best = G_MAXDOUBLE;
    for (double start = now_ms(); now_ms() - start < PEAK_MS && rig->code == CL_SUCCESS;) {
        double ms = device_ms(rig, &job);
        best = MIN(best, ms);
    }
    return json_measure((double)job.items * MAX(job.rounds, 1) * per_round / best / 1e6);
}

typedef struct _cl_kernel ClKernel;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClKernel, clReleaseKernel)

static cl_kernel build_peak(const Rig *rig, const char *name, const char *scalar, size_t lanes,
                            size_t bytes, BuildReply *reply, GError **error)
{
    g_autoptr(GBytes) source = g_bytes_new_static(peaks_source, strlen(peaks_source));

    g_autofree char *options =
        g_strdup_printf("-cl-mad-enable -DSCALAR=%s -DVECTOR=%s%zu -DSTEPS=%d -DTILE=%zu", scalar,
                        scalar, lanes, STEPS, TILE_BYTES / bytes);
    return build_kernel(rig->device, source, options, name, reply, error);
}

static bool measure_kernels(Rig *rig, json_t *profile, GError **error)
{
    /* A CPU needs its widest vectors, and a GPU accesses at most 16 bytes at once. */
    size_t lanes = rig->device->is_cpu ? 16 : 4;
    size_t bytes = lanes * sizeof(float);
    size_t group = MIN(GROUP, rig->traits->max_group_size);
    size_t items = group * GROUPS_PER_UNIT * rig->traits->compute_units;
    const struct {
        const char *key;
        const char *kernel;
        const char *scalar;
        Workload job;
        size_t per_step;
    } peaks[] = {
        {"global_gb_s",
         "read_global",
         "float",
         {NULL, rig->size / bytes / STEPS / group * group, group, 0},
         bytes},
        {"local_gb_s", "read_local", "float", {NULL, items, group, 1}, bytes},
        {"float_gflops", "multiply_add", "float", {NULL, items, group, 1}, 2 * lanes},
        {"double_gflops", "multiply_add", "double", {NULL, items, group, 1}, 2 * lanes},
    };
    bool has_doubles = strstr(rig->traits->extensions, "cl_khr_fp64");
    g_auto(BuildReply) built = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(peaks) - !has_doubles; i++) {
        g_autoptr(ClKernel) kernel =
            build_peak(rig, peaks[i].kernel, peaks[i].scalar, lanes, bytes, &built, error);
        if (!kernel)
            return false;
        Workload job = peaks[i].job;
        job.kernel = kernel;
        /* A kernel can allow less than the device does. */
        while (job.group % 2 == 0 && job.group > built.max_group_size)
            job.group /= 2;
        json_object_set_new(json_put_object(profile, "peak"), peaks[i].key,
                            peak_rate(rig, job, (double)(STEPS * peaks[i].per_step)));
    }
    g_autoptr(ClKernel) nothing = build_peak(rig, "nothing", "float", lanes, bytes, &built, error);
    if (nothing && rig->code == CL_SUCCESS)
        measure_launches(rig, nothing, profile);
    return nothing;
}

bool measure_device(const Device *device, const DeviceInfo *traits, json_t *profile, GError **error)
{
    g_auto(Rig) rig = {device, traits};
    rig_init(&rig);
    measure_transfers(&rig, profile);
    return measure_kernels(&rig, profile, error) &&
           opencl_check(rig.code, "measure the device", error);
}
