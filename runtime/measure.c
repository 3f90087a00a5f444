#include "measure.h"

#include "base/statistics.h"
#include "build.h"
#include "fit.h"

static const char peaks_source[] =
#include "peaks.inc"
    ;

#define LATENCY_SAMPLES 201
#define SMALLEST_TRANSFER (1 << 6)
/* Each size and each peak is repeated for about this long. */
#define TRANSFER_MS 20.0
#define PEAK_MS 250.0
#define PEAK_LAUNCH_MS 10.0
#define STEPS 16
#define TILE_BYTES 16384
#define GROUP 256
#define GROUPS_PER_UNIT 64

static const char *const direction_names[] = {"host_to_device", "device_to_host",
                                              "device_to_device"};

static double median_transfer_ms(Rig *rig, Direction direction, size_t bytes)
{
    double samples[LATENCY_SAMPLES];
    size_t count = 0;
    for (double spent = 0; count < LATENCY_SAMPLES && spent < TRANSFER_MS; count++)
        spent += samples[count] = rig_transfer_ms(rig, direction, bytes);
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
        rig_enqueue(rig, queues[i % 2], &(Probe){nothing, 1, 1, 0}, &event);
        rig_finish(rig, queues[i % 2]);
        samples[i % 2][i / 2] = now_ms() - start;
        g_clear_pointer(&event, clReleaseEvent);
    }
    g_clear_pointer(&queues[0], clReleaseCommandQueue);
    double plain = median_of(samples[0], LATENCY_SAMPLES);
    json_object_update_new(json_put_object(profile, "latency_ms"),
                           json_pack("{sfsf}", "launch", plain, "profiling_overhead",
                                     median_of(samples[1], LATENCY_SAMPLES) - plain));
}

/* Billions of `per_round` per second, in the best launch. With `rounds`, they grow until a launch
 * is long enough to time. */
static double peak_rate(Rig *rig, Probe probe, double per_round)
{
    rig_device_ms(rig, &probe);
    while (probe.rounds && probe.rounds < INT32_MAX &&
           rig_device_ms(rig, &probe) < PEAK_LAUNCH_MS && rig->code == CL_SUCCESS)
        probe.rounds *= 2;
    double best = G_MAXDOUBLE;
    for (double start = now_ms(); now_ms() - start < PEAK_MS && rig->code == CL_SUCCESS;) {
        double ms = rig_device_ms(rig, &probe);
        best = MIN(best, ms);
    }
    return (double)probe.items * MAX(probe.rounds, 1) * per_round / best / 1e6;
}

static cl_kernel build_peak(const Rig *rig, const char *name, const char *scalar, size_t lanes,
                            size_t bytes, BuildReply *reply, GError **error)
{
    g_autoptr(GBytes) source = g_bytes_new_static(peaks_source, strlen(peaks_source));

    g_autofree char *options =
        g_strdup_printf("-cl-mad-enable -DSCALAR=%s -DVECTOR=%s%zu -DSTEPS=%d -DTILE=%zu", scalar,
                        scalar, lanes, STEPS, TILE_BYTES / bytes);
    return build_kernel(rig->device, source, options, name, reply, error);
}

static bool measure_kernels(Rig *rig, double *global_gb_s, json_t *profile, GError **error)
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
        Probe probe;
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
        Probe probe = peaks[i].probe;
        probe.kernel = kernel;
        /* A kernel can allow less than the device does. */
        while (probe.group % 2 == 0 && probe.group > built.max_group_size)
            probe.group /= 2;
        double rate = peak_rate(rig, probe, (double)(STEPS * peaks[i].per_step));
        json_put_real(json_put_object(profile, "peak"), peaks[i].key, rate);
        if (g_str_equal(peaks[i].key, "global_gb_s"))
            *global_gb_s = rate;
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
    double global_gb_s = 0;
    return measure_kernels(&rig, &global_gb_s, profile, error) &&
           (!g_str_equal(traits->type, "gpu") || fit_gpu(&rig, global_gb_s, profile, error)) &&
           opencl_check(rig.code, "measure the device", error);
}
