/* What a batch needs to know of one row of a dataset. The strings are borrowed. */
#pragma once

#include <stdint.h>

#define DATASET_VERSION 3

/* Which row of which batch it is; worklist.h explains inputs and parts. */
typedef struct {
    const char *id;
    const char *options;
    uint32_t input;
    uint32_t inputs;
    uint32_t part;
    uint32_t parts;
    uint32_t sizes;
    uint32_t shards;
    const char *size;   /* as size_label gives it */
    const char *device; /* as -d names it; NULL for the default */
    const char *source; /* see digest.h */
} RowPlace;

typedef struct {
    RowPlace place;
    const char *status;
    /* Each may be NULL. */
    const char *file;
    const char *kernel;
    const char *device_name;
    const char *races; /* a verdict's name, like the next */
    const char *uninitialised;
} DatasetRow;
