/* Reads and checks a device profile. */
#include "warp/gpu.h"

#include "base/files.h"
#include "base/json.h"

#include <math.h>
#include <stddef.h>

#define MAX_PROFILE_BYTES (1 << 20)
#define GPU_ROW(field, path, least, most) {offsetof(Gpu, field), path, least, most},

static const char h100[] =
#include "h100.inc"
    ;
static const char h200[] =
#include "h200.inc"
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
    static const char *const built_in[][2] = {{"h100", h100}, {"h200", h200}, {"wave64", wave64}};
    for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++)
        if (g_ascii_strcasecmp(name, built_in[i][0]) == 0)
            return json_loads(built_in[i][1], 0, NULL);
    if (!g_file_test(name, G_FILE_TEST_EXISTS)) {
        error_set(error, STATUS_INPUT_ERROR, name, 0,
                  "--model takes h100, h200, wave64 or a device profile, and '%s' is none", name);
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

static bool take_figures(Gpu *gpu, const json_t *profile, const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        const json_t *json = json_find(profile, figures[i].path);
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

static bool take_transfers(TransferTable *table, const json_t *profile, const char *name,
                           const char *direction, GError **error)
{
    const json_t *latency = json_object_get(json_object_get(profile, "latency_ms"), direction);
    if (!is_within(latency, 0, 1e6))
        return fail_at(error, STATUS_INPUT_ERROR, name, 0,
                       "%s: latency_ms.%s must be a number from 0 to 1e+06", name, direction);
    table->latency_ms = json_number_value(latency);
    const json_t *rates = json_object_get(json_object_get(profile, "transfer_gb_s"), direction);
    bool is_valid = json_is_array(rates);
    for (size_t i = 0; is_valid && i < json_array_size(rates); i++) {
        const json_t *bytes = json_object_get(json_array_get(rates, i), "bytes");
        const json_t *gb_s = json_object_get(json_array_get(rates, i), "gb_s");
        double before = i ? table->rates[i - 1].bytes : 0;
        is_valid = is_within(bytes, before + 1, 1e15) && is_within(gb_s, 1e-9, 1e9);
        *list_add(table, rates) = (TransferRate){json_number_value(bytes), json_number_value(gb_s)};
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
    g_autoptr(json_t) profile = read_profile("h100", NULL);
    const char *device = json_string_value(json_find(own, "device.name"));
    gpu->name = g_utf8_make_valid(device ? device : name, -1);
    gpu->is_borrowed = !json_object_get(own, "architecture") &&
                       g_strcmp0(device, json_string_value(json_find(profile, "device.name"))) != 0;
    json_object_update_recursive(profile, own);
    bool is_valid =
        take_figures(gpu, profile, name, error) &&
        take_transfers(&gpu->transfers[HOST_TO_DEVICE], profile, name, "host_to_device", error) &&
        take_transfers(&gpu->transfers[DEVICE_TO_HOST], profile, name, "device_to_host", error);
    return is_valid ? g_steal_pointer(&gpu) : NULL;
}

void gpu_free(Gpu *gpu)
{
    if (!gpu)
        return;
    for (Direction direction = 0; direction < N_DIRECTIONS; direction++)
        g_free(gpu->transfers[direction].rates);
    g_free(gpu->name);
    g_free(gpu);
}

#define GPU_VALUE(field, path, least, most) gpu->field,

char *gpu_digest(const Gpu *gpu)
{
    const double values[] = {GPU_FIGURES(GPU_VALUE)};
    return text_digest((const char *)values, sizeof values);
}
