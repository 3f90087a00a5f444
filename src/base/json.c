#include "base/json.h"

#include "base/files.h"

#include <inttypes.h>
#include <math.h>

json_t *json_read_file(const char *path, size_t limit, GError **error)
{
    g_autoptr(GString) text = file_read_text(path, limit, error);
    json_error_t problem;
    json_t *json = text ? json_loads(text->str, 0, &problem) : NULL;
    if (text && !json)
        error_set(error, STATUS_INPUT_ERROR, path, problem.line,
                  "%s:%d: this is not JSON in UTF-8: %s", path, problem.line, problem.text);
    return json;
}

/* Enough for every float; json_dumps would print 0.1 as 0.10000000000000001. */
#define PRINTED_DIGITS 15

void json_append_text(GString *out, const json_t *json)
{
    char *text = json_dumps(json, JSON_ENCODE_ANY | JSON_REAL_PRECISION(PRINTED_DIGITS));
    g_string_append(out, text);
    free(text);
}

json_t *json_text(const char *text)
{
    if (!text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_count(uint64_t count)
{
    return count <= INT64_MAX ? json_integer((json_int_t)count) : json_sprintf("%" PRIu64, count);
}

json_t *json_measure(double value)
{
    if (isfinite(value))
        return json_real(value);
    return json_string(isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
}

json_t *json_blob(const void *data, size_t size)
{
    g_autofree char *encoded = g_base64_encode(data, size);
    return json_string_nocheck(encoded);
}

GBytes *json_blob_value(const json_t *json)
{
    size_t size = 0;
    guchar *data = g_base64_decode(json_is_string(json) ? json_string_value(json) : "", &size);
    return g_bytes_new_take(data, size);
}

json_t *json_raw(const char *text)
{
    return text ? json_blob(text, strlen(text)) : NULL;
}

char *json_raw_value(const json_t *json)
{
    if (!json_is_string(json))
        return NULL;
    g_autoptr(GBytes) bytes = json_blob_value(json);
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return g_strndup(size ? data : "", size);
}

json_t *json_raw_list(const char *const *texts)
{
    json_t *list = json_array();
    for (; texts && *texts; texts++)
        json_array_append_new(list, json_raw(*texts));
    return list;
}

GStrv json_raw_list_value(const json_t *json)
{
    GStrv texts = g_new0(char *, json_array_size(json) + 1);
    for (size_t i = 0; i < json_array_size(json); i++)
        texts[i] = json_raw_value(json_array_get(json, i));
    return texts;
}

json_t *json_ints(const uint64_t *values, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_integer((json_int_t)values[i]));
    return list;
}

void json_ints_value(const json_t *json, uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (uint64_t)json_at_int(json, i);
}

void json_put_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, json_text(text));
}

void json_put_int(json_t *object, const char *key, int64_t value)
{
    json_object_set_new(object, key, json_integer(value));
}

void json_put_real(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, json_measure(value));
}

void json_put_ratio(json_t *object, const char *key, double numerator, double denominator)
{
    if (denominator != 0)
        json_put_real(object, key, numerator / denominator);
}

json_t *json_put_object(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

json_t *json_put_array(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

const char *json_get_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

int64_t json_get_int(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

double json_get_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

bool json_get_bool(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

int64_t json_at_int(const json_t *array, size_t index)
{
    return json_integer_value(json_array_get(array, index));
}

json_t *json_find(const json_t *object, const char *path)
{
    const char *dot = strchr(path, '.');
    json_t *child = json_object_getn(object, path, strcspn(path, "."));
    if (json_is_array(object) && g_ascii_isdigit(*path))
        child = json_array_get(object, g_ascii_strtoull(path, NULL, 10));
    return dot ? json_find(child, dot + 1) : child;
}

long double json_count_value(const json_t *count)
{
    if (json_is_string(count))
        return strtold(json_string_value(count), NULL);
    return json_is_integer(count) ? (long double)json_integer_value(count)
                                  : json_number_value(count);
}
