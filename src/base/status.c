#include "base/status.h"

#include "base/json.h"

static const struct {
    const char *name;
    int exit_code;
} statuses[] = {
    [STATUS_OK] = {"ok", 0},
    [STATUS_IDLE] = {"idle", 0},
    [STATUS_USAGE] = {"input-error", 2},
    [STATUS_INPUT_ERROR] = {"input-error", 1},
    [STATUS_COMPILE_ERROR] = {"compile-error", 1},
    [STATUS_UNSUPPORTED] = {"unsupported", 1},
    [STATUS_OUT_OF_BOUNDS] = {"out-of-bounds", 1},
    [STATUS_MISALIGNED] = {"misaligned", 1},
    [STATUS_DIVISION_BY_ZERO] = {"division-by-zero", 1},
    [STATUS_BARRIER_DIVERGENCE] = {"barrier-divergence", 1},
    [STATUS_DEVICE_LIMIT] = {"device-limit", 1},
    [STATUS_TIMEOUT] = {"timeout", 1},
    [STATUS_CRASH] = {"crash", 1},
    [STATUS_WRONG_OUTPUT] = {"wrong-output", 1},
    [STATUS_DATA_RACE] = {"data-race", 1},
    [STATUS_UNINITIALISED] = {"uninitialised", 1},
    [STATUS_ASSERTION] = {"assertion-failed", 1},
    [STATUS_REGRESSION] = {"regression", 1},
};

typedef struct {
    char *file;
    int line;
    json_t *missing; /* NULL without any */
} PlacedErrorPrivate;

static void placed_error_private_init(PlacedErrorPrivate *place)
{
    *place = (PlacedErrorPrivate){0};
}

static void placed_error_private_copy(const PlacedErrorPrivate *from, PlacedErrorPrivate *to)
{
    *to = (PlacedErrorPrivate){g_strdup(from->file), from->line, json_deep_copy(from->missing)};
}

static void placed_error_private_clear(PlacedErrorPrivate *place)
{
    g_free(place->file);
    json_decref(place->missing);
}

GQuark placed_error_quark(void);
G_DEFINE_EXTENDED_ERROR(PlacedError, placed_error)

const char *status_name(Status status)
{
    return statuses[status].name;
}

Status status_named(const char *name)
{
    for (size_t i = G_N_ELEMENTS(statuses); i-- > 0;)
        if (g_strcmp0(statuses[i].name, name) == 0)
            return (Status)i;
    return STATUS_CRASH;
}

int status_exit_code(Status status)
{
    return statuses[status].exit_code;
}

Status status_of(const GError *error)
{
    /* GLib's own errors are about files that the user named. */
    return error->domain == placed_error_quark() ? (Status)error->code : STATUS_INPUT_ERROR;
}

void error_set(GError **error, Status status, const char *file, int line, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    GError *made = g_error_new_valist(placed_error_quark(), (int)status, format, args);
    va_end(args);
    *placed_error_get_private(made) = (PlacedErrorPrivate){g_strdup(file), line};
    g_propagate_error(error, made);
}

bool fail_with(GError **error, GError **cause)
{
    g_propagate_error(error, g_steal_pointer(cause));
    return false;
}

const char *error_place(const GError *error, int *line)
{
    const PlacedErrorPrivate *place =
        error->domain == placed_error_quark() ? placed_error_get_private(error) : NULL;
    *line = place ? place->line : 0;
    return place ? place->file : NULL;
}

void error_append(GError **error, const char *format, ...)
{
    if (!error || !*error)
        return;
    GString *message = g_string_new((*error)->message);
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(message, format, args);
    va_end(args);
    g_free((*error)->message);
    (*error)->message = g_string_free(message, false);
}

void error_add_missing(GError *error, const char *name)
{
    PlacedErrorPrivate *place = placed_error_get_private(error);
    place->missing = place->missing ? place->missing : json_array();
    json_array_append_new(place->missing, json_text(name));
}

json_t *error_to_json(const GError *error)
{
    json_t *json = json_object();
    json_put_text(json, "message", error->message);
    if (error->domain == placed_error_quark()) {
        const PlacedErrorPrivate *place = placed_error_get_private(error);
        json_put_text(json, "file", place->file);
        if (place->line > 0)
            json_put_int(json, "line", place->line);
        json_object_set_new(json, "missing", json_deep_copy(place->missing));
    }
    return json;
}

void error_from_json(GError **error, Status status, const json_t *json)
{
    error_set(error, status, json_get_text(json, "file"), (int)json_get_int(json, "line"), "%s",
              json_get_text(json, "message"));
    if (error)
        placed_error_get_private(*error)->missing =
            json_deep_copy(json_object_get(json, "missing"));
}
