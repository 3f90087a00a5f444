#include "run/choose.h"

bool device_is_cpu(const json_t *device)
{
    return g_str_equal(json_get_text(device, "type"), "cpu");
}

bool device_sums_in_warps(const json_t *device)
{
    return json_get_int(device, "nvidia_generation") >= 8 && !device_is_pocl(device);
}

bool device_is_pocl(const json_t *device)
{
    return strstr(json_get_text(device, "platform"), "Portable Computing Language");
}

void device_append_line(GString *text, const json_t *device)
{
    g_string_append_printf(text, "-p %d -d %d  %s  %s (%s)",
                           (int)json_get_int(device, "platform_index"),
                           (int)json_get_int(device, "index"), json_get_text(device, "type"),
                           json_get_text(device, "name"), json_get_text(device, "platform"));
}

static bool matches(const json_t *device, int platform, const char *wanted)
{
    guint64 index = 0;
    bool by_index = wanted && g_ascii_string_to_unsigned(wanted, 10, 0, UINT64_MAX, &index, NULL);
    if ((platform >= 0 || by_index) && json_get_int(device, "platform_index") != MAX(platform, 0))
        return false;
    if (!wanted || by_index)
        return !wanted || (guint64)json_get_int(device, "index") == index;

    g_autofree char *part = g_ascii_strdown(wanted, -1);
    g_autofree char *name = g_ascii_strdown(json_get_text(device, "name"), -1);
    if (g_str_equal(part, "gpu") || g_str_equal(part, "cpu"))
        return g_str_equal(part, json_get_text(device, "type"));
    return strstr(name, part);
}

static json_t *first_match(const json_t *devices, int platform, const char *wanted)
{
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (matches(json_array_get(devices, i), platform, wanted))
            return json_array_get(devices, i);
    return NULL;
}

json_t *device_choose(const json_t *devices, const Job *job, GError **error)
{
    json_t *device = job->device || job->platform >= 0 ? NULL : first_match(devices, -1, "gpu");
    if (!device)
        device = first_match(devices, job->platform, job->device);
    if (!device) {
        g_autoptr(GString) list = g_string_new(NULL);
        for (size_t i = 0; i < json_array_size(devices); i++) {
            g_string_append(list, "\n  ");
            device_append_line(list, json_array_get(devices, i));
        }
        error_set(error, STATUS_INPUT_ERROR, NULL, 0, "no device matches -p and -d; there are:%s",
                  list->str);
    } else if (json_get_int(device, "address_bits") != 64 ||
               !json_get_bool(device, "little_endian")) {
        error_set(error, STATUS_UNSUPPORTED, NULL, 0,
                  "%s is not a 64-bit little-endian device; choose another with -d",
                  json_get_text(device, "name"));
        return NULL;
    } else if (g_regex_match_simple("^OpenCL 1\\.[01] ", json_get_text(device, "version"), 0, 0)) {
        error_set(error, STATUS_UNSUPPORTED, NULL, 0,
                  "%s has %.10s, and oclude needs 1.2; choose another with -d",
                  json_get_text(device, "name"), json_get_text(device, "version"));
        return NULL;
    }
    return device;
}
