#include "warp/gpu.h"

#include <math.h>
#include <stddef.h>

#define MAX_PROFILE_BYTES (1 << 20)
#define GPU_ROW(field, path, least, most) {offsetof(Gpu, field), path, least, most},

static const char h100[] =
#include "h100.inc"
    ;
static const char wave64[] =
#include "wave64.inc"
    ;

static const struct {
    size_t offset;
    const char *path;
    double least;
    double most;
} figures[] = {GPU_FIGURES(GPU_ROW)};

static json_t *read_profile(const char *name, GError **error)
{
    if (g_ascii_strcasecmp(name, "h100") == 0 || g_ascii_strcasecmp(name, "wave64") == 0)
        return json_loads(g_ascii_tolower(*name) == 'h' ? h100 : wave64, 0, NULL);
    if (!g_file_test(name, G_FILE_TEST_EXISTS)) {
        error_set(error, STATUS_INPUT_ERROR, name, 0,
                  "--model takes h100, wave64 or a device profile, and '%s' is none", name);
        return NULL;
    }
    g_autoptr(json_t) profile = json_read_file(name, MAX_PROFILE_BYTES, error);
    int64_t version = json_get_int(profile, "device_profile");
    if (profile && version < 1)
        error_set(error, STATUS_INPUT_ERROR, name, 0,
                  "%s is no device profile; `oclude device --format json` writes one", name);
    else if (version > DEVICE_PROFILE_VERSION)
        error_set(error, STATUS_INPUT_ERROR, name, 0, "%s is from a newer oclude", name);
    else
        return g_steal_pointer(&profile);
    return NULL;
}

static bool is_within(const json_t *json, double least, double most)
{
    return json_is_number(json) && json_number_value(json) >= least &&
           json_number_value(json) <= most;
}

static bool take_figures(Gpu *gpu, const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        const json_t *json = json_find(gpu->profile, figures[i].path);
        double value = json_number_value(json);
        bool is_whole = value == floor(value) || !g_str_has_prefix(figures[i].path, "architecture");
        if (!is_whole || !is_within(json, figures[i].least, figures[i].most))
            return fail_at(error, STATUS_INPUT_ERROR, name, 0,
                           "%s: %s must be a %snumber from %g to %g", name, figures[i].path,
                           is_whole ? "" : "whole ", figures[i].least, figures[i].most);
        G_STRUCT_MEMBER(double, gpu, figures[i].offset) = value;
    }
    return true;
}

static const json_t *transfer_figure(const Gpu *gpu, const char *table, const char *direction)
{
    return json_object_get(json_object_get(gpu->profile, table), direction);
}

static bool check_transfers(const Gpu *gpu, const char *name, const char *direction, GError **error)
{
    if (!is_within(transfer_figure(gpu, "latency_ms", direction), 0, 1e6))
        return fail_at(error, STATUS_INPUT_ERROR, name, 0,
                       "%s: latency_ms.%s must be a number from 0 to 1e+06", name, direction);
    const json_t *rates = transfer_figure(gpu, "transfer_gb_s", direction);
    bool is_valid = json_is_array(rates);
    for (size_t i = 0; is_valid && i < json_array_size(rates); i++) {
        const json_t *rate = json_array_get(rates, i);
        double before = i ? json_get_number(json_array_get(rates, i - 1), "bytes") : 0;
        is_valid = is_within(json_object_get(rate, "bytes"), before + 1, 1e15) &&
                   is_within(json_object_get(rate, "gb_s"), 1e-9, 1e9);
    }
    return is_valid ||
           fail_at(error, STATUS_INPUT_ERROR, name, 0,
                   "%s: transfer_gb_s.%s must list growing bytes, each with gb_s above zero", name,
                   direction);
}

Gpu *gpu_load(const char *name, GError **error)
{
    name = name ? name : "h100";
    g_autoptr(json_t) own = read_profile(name, error);
    if (!own)
        return NULL;
    g_autoptr(Gpu) gpu = g_new0(Gpu, 1);
    gpu->profile = read_profile("h100", NULL);
    const char *device = json_string_value(json_find(own, "device.name"));
    gpu->is_borrowed =
        !json_object_get(own, "architecture") &&
        g_strcmp0(device, json_string_value(json_find(gpu->profile, "device.name"))) != 0;
    json_object_update_recursive(gpu->profile, own);
    json_put_text(gpu->profile, "name", device ? device : name);
    gpu->name = json_get_text(gpu->profile, "name");
    bool is_valid = take_figures(gpu, name, error) &&
                    check_transfers(gpu, name, "host_to_device", error) &&
                    check_transfers(gpu, name, "device_to_host", error);
    return is_valid ? g_steal_pointer(&gpu) : NULL;
}

void gpu_free(Gpu *gpu)
{
    if (!gpu)
        return;
    json_decref(gpu->profile);
    g_free(gpu);
}

double gpu_transfer_ms(const Gpu *gpu, const char *direction, double bytes)
{
    const json_t *rates = transfer_figure(gpu, "transfer_gb_s", direction);
    double known_bytes = 0;
    double known_ms = json_number_value(transfer_figure(gpu, "latency_ms", direction));
    for (size_t i = 0; i < json_array_size(rates); i++) {
        double size = json_get_number(json_array_get(rates, i), "bytes");
        double ms = size / json_get_number(json_array_get(rates, i), "gb_s") / 1e6;
        if (size >= bytes)
            return known_ms + (ms - known_ms) * (bytes - known_bytes) / (size - known_bytes);
        known_bytes = size;
        known_ms = ms;
    }
    return known_bytes > 0 ? known_ms * bytes / known_bytes : known_ms;
}
