#include "run/choose.h"

DeviceList *device_list_new(json_t *descriptions)
{
    DeviceList *list = g_new0(DeviceList, 1);
    list->descriptions = json_incref(descriptions);
    for (size_t i = 0; i < json_array_size(descriptions); i++)
        codec_decode(&device_info_codec, json_array_get(descriptions, i), list_add(list, devices));
    return list;
}

void device_list_free(DeviceList *list)
{
    if (!list)
        return;
    FOR_EACH (device, list, devices)
        device_info_clear(device);
    g_free(list->devices);
    json_decref(list->descriptions);
    g_free(list);
}

void device_append_line(GString *text, const DeviceInfo *device)
{
    g_string_append_printf(text, "-p %u -d %u  %s  %s (%s)", device->platform_index, device->index,
                           device->type, device->name, device->platform);
}

static bool matches(const DeviceInfo *device, int platform, const char *wanted)
{
    guint64 index = 0;
    bool by_index = wanted && g_ascii_string_to_unsigned(wanted, 10, 0, UINT64_MAX, &index, NULL);
    if ((platform >= 0 || by_index) && (int)device->platform_index != MAX(platform, 0))
        return false;
    if (!wanted || by_index)
        return !wanted || device->index == index;

    g_autofree char *part = g_ascii_strdown(wanted, -1);
    g_autofree char *name = g_ascii_strdown(device->name, -1);
    if (g_str_equal(part, "gpu") || g_str_equal(part, "cpu"))
        return g_str_equal(part, device->type);
    return strstr(name, part);
}

static const DeviceInfo *first_match(const DeviceList *list, int platform, const char *wanted)
{
    FOR_EACH (device, list, devices)
        if (matches(device, platform, wanted))
            return device;
    return NULL;
}

const DeviceInfo *device_choose(const DeviceList *list, const Job *job, GError **error)
{
    const DeviceInfo *device =
        job->device || job->platform >= 0 ? NULL : first_match(list, -1, "gpu");
    if (!device)
        device = first_match(list, job->platform, job->device);
    if (!device) {
        g_autoptr(GString) lines = g_string_new(NULL);
        FOR_EACH (other, list, devices)
            device_append_line(g_string_append(lines, "\n  "), other);
        error_set(error, STATUS_INPUT_ERROR, NULL, 0, "no device matches -p and -d; there are:%s",
                  lines->str);
    } else if (device->address_bits != 64 || !device->little_endian) {
        error_set(error, STATUS_UNSUPPORTED, NULL, 0,
                  "%s is not a 64-bit little-endian device; choose another with -d", device->name);
        return NULL;
    } else if (g_regex_match_simple("^OpenCL 1\\.[01] ", device->version, 0, 0)) {
        error_set(error, STATUS_UNSUPPORTED, NULL, 0,
                  "%s has %.10s, and oclude needs 1.2; choose another with -d", device->name,
                  device->version);
        return NULL;
    }
    return device;
}
