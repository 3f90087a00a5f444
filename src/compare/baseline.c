#include "compare/baseline.h"

#define MOST_BYTES (64 << 20)

bool setting_names(const char *setting, const char *name)
{
    return g_str_has_prefix(setting, name) &&
           (setting[strlen(name)] == '=' || setting[strlen(name)] == '.');
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_get_text(object, key);
    return text ? text : "";
}

/* What a member points at is an argument with a dot in its name, so the longest name counts. */
static void add_setting(Baseline *baseline, const char *option, const char *setting)
{
    BaselineArg *meant = NULL;
    FOR_EACH (arg, baseline, args)
        if (setting_names(setting, arg->name) &&
            (!meant || strlen(arg->name) > strlen(meant->name)))
            meant = arg;
    if (meant && g_str_equal(option, "--arg"))
        g_ptr_array_add(meant->values, (char *)setting + strlen(meant->name));
    else if (meant && g_str_equal(option, "--size"))
        meant->size = setting + strlen(meant->name) + 1;
}

Baseline baseline_of(const json_t *result)
{
    const json_t *launch = json_object_get(result, "launch");
    const json_t *global = json_object_get(launch, "global");
    Baseline baseline = {{MIN(json_array_size(global), 3), {1, 1, 1}, {1, 1, 1}},
                         (uint64_t)json_count_value(json_object_get(result, "seed")),
                         json_object_get(result, "replay")};
    for (unsigned axis = 0; axis < baseline.geometry.dims; axis++) {
        baseline.geometry.global[axis] = CLAMP(json_at_int(global, axis), 1, (int64_t)MAX_ITEMS);
        baseline.geometry.local[axis] =
            CLAMP(json_at_int(json_object_get(launch, "local"), axis), 1, (int64_t)MAX_ITEMS);
        baseline.geometry.offset[axis] =
            CLAMP(json_at_int(json_object_get(launch, "offset"), axis), 0, MAX_OFFSET);
    }
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(result, "args"), i, item)
        *list_add(&baseline, args) =
            (BaselineArg){text_at(item, "name"),
                          text_at(item, "type"),
                          json_object_get(item, "elements"),
                          g_str_equal(text_at(item, "space"), space_name(SPACE_LOCAL)),
                          (uint64_t)json_count_value(json_object_get(item, "bytes")),
                          .values = g_ptr_array_new()};
    const json_t *repeat = json_object_get(result, "repeat");
    json_array_foreach (repeat, i, item) {
        const char *setting = json_string_value(json_array_get(repeat, i + 1));
        if (json_is_string(item) && setting)
            add_setting(&baseline, json_string_value(item), setting);
    }
    return baseline;
}

void baseline_clear(Baseline *baseline)
{
    FOR_EACH (arg, baseline, args)
        g_ptr_array_unref(arg->values);
    g_free(baseline->args);
}

static bool check_stored(const json_t *result, const char *path, GError **error)
{
    if (json_get_int(result, "schema") > RESULT_SCHEMA)
        return fail(error, STATUS_INPUT_ERROR, "%s is from a newer oclude", path);
    return (json_array_size(json_object_get(result, "repeat")) > 0 && result_kernel(result) &&
            json_get_text(result, "file") &&
            json_array_size(json_find(result, "launch.global")) > 0 &&
            json_object_get(result, "counts") && !json_object_get(result, "error")) ||
           fail(error, STATUS_INPUT_ERROR,
                "%s holds no counts of a valid launch; store some with: oclude explain FILE "
                "--format json",
                path);
}

json_t *baseline_load(const char *path, GError **error)
{
    g_autoptr(json_t) result = json_read_file(path, MOST_BYTES, error);
    return result && check_stored(result, path, error) ? g_steal_pointer(&result) : NULL;
}
