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

static json_t *parse_profile(const char *name, const char *text, GError **error)
{
    json_error_t problem;
    const char mark[] = "\xef\xbb\xbf";
    g_autoptr(json_t) profile =
        json_loads(text + (g_str_has_prefix(text, mark) ? strlen(mark) : 0), 0, &problem);
    int64_t version = json_get_int(profile, "device_profile");
    if (!profile)
        error_set(error, STATUS_INPUT_ERROR, name, problem.line,
                  "%s:%d: this is not JSON in UTF-8: %s", name, problem.line, problem.text);
    else if (version < 1)
        error_set(error, STATUS_INPUT_ERROR, name, 0,
                  "%s is no device profile; `oclude device --format json` writes one", name);
    else if (version > DEVICE_PROFILE_VERSION)
        error_set(error, STATUS_INPUT_ERROR, name, 0, "%s is from a newer oclude", name);
    else
        return g_steal_pointer(&profile);
    return NULL;
}

static json_t *read_profile(const char *name, GError **error)
{
    if (g_ascii_strcasecmp(name, "h100") == 0 || g_ascii_strcasecmp(name, "wave64") == 0)
        return parse_profile(name, g_ascii_tolower(*name) == 'h' ? h100 : wave64, error);
    g_autoptr(GMappedFile) file = g_mapped_file_new(name, false, NULL);
    if (!file || g_mapped_file_get_length(file) > MAX_PROFILE_BYTES) {
        error_set(
            error, STATUS_INPUT_ERROR, name, 0,
            "--model takes h100, wave64 or a device profile of at most 1 MiB, and '%s' is none",
            name);
        return NULL;
    }
    g_autofree char *text =
        g_strndup(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    return parse_profile(name, text ? text : "", error);
}

static bool take_figures(Gpu *gpu, const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        const json_t *json = json_find(gpu->profile, figures[i].path);
        double value = json_number_value(json);
        bool is_whole = value == floor(value) || !g_str_has_prefix(figures[i].path, "architecture");
        if (!json_is_number(json) || !is_whole || value < figures[i].least ||
            value > figures[i].most)
            return fail_at(error, STATUS_INPUT_ERROR, name, 0,
                           "%s: %s must be a %snumber from %g to %g", name, figures[i].path,
                           is_whole ? "" : "whole ", figures[i].least, figures[i].most);
        G_STRUCT_MEMBER(double, gpu, figures[i].offset) = value;
    }
    return true;
}

Gpu *gpu_load(const char *name, GError **error)
{
    name = name ? name : "h100";
    g_autoptr(json_t) own = read_profile(name, error);
    if (!own)
        return NULL;
    g_autoptr(Gpu) gpu = g_new0(Gpu, 1);
    gpu->profile = parse_profile("h100", h100, NULL);
    const char *device = json_string_value(json_find(own, "device.name"));
    gpu->is_borrowed =
        !json_object_get(own, "architecture") &&
        g_strcmp0(device, json_string_value(json_find(gpu->profile, "device.name"))) != 0;
    json_object_update_recursive(gpu->profile, own);
    json_put_text(gpu->profile, "name", device ? device : name);
    gpu->name = json_get_text(gpu->profile, "name");
    return take_figures(gpu, name, error) ? g_steal_pointer(&gpu) : NULL;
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
    const json_t *rates =
        json_object_get(json_object_get(gpu->profile, "transfer_gb_s"), direction);
    double known_bytes = 0;
    double known_ms = json_get_number(json_object_get(gpu->profile, "latency_ms"), direction);
    for (size_t i = 0; i < json_array_size(rates); i++) {
        double size = json_get_number(json_array_get(rates, i), "bytes");
        double ms = size / fmax(json_get_number(json_array_get(rates, i), "gb_s"), 1e-9) / 1e6;
        if (size >= bytes && size > known_bytes)
            return known_ms + (ms - known_ms) * (bytes - known_bytes) / (size - known_bytes);
        known_bytes = size;
        known_ms = ms;
    }
    return known_bytes > 0 ? known_ms * bytes / known_bytes : known_ms;
}
