/* A launch that a real program made, as a job replays it. The recorder knows no types, so arguments
 * go by position, and meet the kernel's signature in search/recorded.c. */
#pragma once

#include "model/launch.h"

typedef struct {
    enum {
        RECORDED_VALUE,
        RECORDED_NOTHING,
        RECORDED_BUFFER,
        RECORDED_IMAGE,
        RECORDED_SAMPLER
    } kind;
    GBytes *value;
    uint64_t bytes; /* of local memory, or of a buffer with all that overlap it */
    unsigned sampler;

    size_t owner;    /* of a buffer, the argument that starts first of those that overlap it */
    uint64_t offset; /* from the owner's start */
    char *before;    /* paths of raw files, for an owner or an image */
    char *after;     /* NULL when the recording lacks it */
    bool is_shared;  /* an image that another argument names too */
    const ImageShape *shape;
    ImageFormat format;
    uint64_t extent[3];
} RecordedArg;

typedef struct {
    char *recording; /* its folder */
    uint64_t number;
    char *device;
    double device_ms; /* 0 when it is not known */
    Geometry geometry;
    bool has_local; /* else the driver chose */
    RecordedArg *args;
    size_t n_args;
    char *no_outputs;   /* why there is no `after`; else NULL */
    char *digest;       /* of the arguments */
    const char *edited; /* the file that stands in for the program's source; or NULL */
    char *warning;
} Recorded;
