/* Shorthands over Jansson, and the values that it refuses: NaN, huge integers, raw bytes. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A user's file of at most `limit` bytes; an error names the line. */
json_t *json_read_file(const char *path, size_t limit, GError **error);

/* On one line, as results and stored files have it. */
void json_append_text(GString *out, const json_t *json);

/* For people: bytes that are not UTF-8 become U+FFFD. NULL gives NULL. */
json_t *json_text(const char *text);
/* For results: values that JSON cannot hold become strings. */
json_t *json_count(uint64_t count);
json_t *json_measure(double value);
/* A count is a string from 2^63 on, and a fraction when it is a mean. */
long double json_count_value(const json_t *count);
/* For our own processes: any bytes, as base64. */
json_t *json_blob(const void *data, size_t size);
GBytes *json_blob_value(const json_t *json);
/* A blob of one C string, such as a path. NULL gives NULL both ways. */
json_t *json_raw(const char *text);
char *json_raw_value(const json_t *json);
json_t *json_raw_list(const char *const *texts);
GStrv json_raw_list_value(const json_t *json);

json_t *json_ints(const uint64_t *values, size_t count);
void json_ints_value(const json_t *json, uint64_t *values, size_t count);

void json_put_text(json_t *object, const char *key, const char *text);
void json_put_int(json_t *object, const char *key, int64_t value);
void json_put_real(json_t *object, const char *key, double value);
/* Absent when the denominator is zero. */
void json_put_ratio(json_t *object, const char *key, double numerator, double denominator);
/* Adds a new container under `key`, unless it is there, and returns it borrowed. */
json_t *json_put_object(json_t *object, const char *key);
json_t *json_put_array(json_t *object, const char *key);

/* A missing key gives NULL, 0 or false. */
const char *json_get_text(const json_t *object, const char *key);
int64_t json_get_int(const json_t *object, const char *key);
double json_get_number(const json_t *object, const char *key);
bool json_get_bool(const json_t *object, const char *key);
int64_t json_at_int(const json_t *array, size_t index);
/* Follows a path such as "counts.bytes.global_read" or "launch.local.0". */
json_t *json_find(const json_t *object, const char *path);
