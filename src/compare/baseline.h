/* The launch of the first version, as its result describes it. That result may be a stored one. */
#pragma once

#include "profile/result.h"

typedef struct {
    const char *name;
    const char *type_name;
    bool is_memory; /* a buffer or an image */
    bool is_local;
    uint64_t bytes;
    const char *size;  /* as --size takes it; NULL if it has none of its own */
    GPtrArray *values; /* what follows the name in each --arg: "=1" or ".field=1" */
} BaselineArg;

/* It borrows the result's strings. */
typedef struct {
    Geometry geometry;
    uint64_t seed;
    bool is_recorded; /* the arguments are then in the recording, and not here */
    BaselineArg *args;
    size_t n_args;
} Baseline;

Baseline baseline_of(const json_t *result);
void baseline_clear(Baseline *baseline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Baseline, baseline_clear)

/* A result of a valid launch, from a file. */
json_t *baseline_load(const char *path, GError **error);

/* Whether NAME=VALUE or NAME.FIELD=VALUE is about that argument. */
bool setting_names(const char *setting, const char *name);
